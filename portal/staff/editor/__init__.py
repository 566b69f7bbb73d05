"""The transcript editor: its page, its JSON routes, its media and its side panels."""

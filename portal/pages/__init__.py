"""The public pages: thin views, and the values that their templates render."""

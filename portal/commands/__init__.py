"""One module per `raadi` command. portal.cli imports a module only when its command runs."""

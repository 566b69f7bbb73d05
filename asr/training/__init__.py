"""Building models. Only `head` needs torch; the models that it trains run without it."""

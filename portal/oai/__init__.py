"""OAI-PMH 2.0, by which aggregators harvest the public catalog."""

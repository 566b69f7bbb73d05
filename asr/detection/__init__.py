"""Telling Somali, French, Arabic and instrumental music apart, segment by segment."""

"""Masters and what is derived from them: access copies, peaks and the streams that browsers play."""

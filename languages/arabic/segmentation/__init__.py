"""Split spoken Arabic into morphemes and minimal discursive units (Lhioui, Zouaghi and Zrigui).

Search does not use this package. It lies below the depth that `get_analysis_version` hashes, so a new
model forces no index rebuild.
"""

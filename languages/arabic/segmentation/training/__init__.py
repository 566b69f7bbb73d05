"""Read annotated corpora and train the segmenter. Only the grammar estimation needs the train extra."""

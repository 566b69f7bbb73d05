"""The page and the API endpoint of Arabic dialogue segmentation."""

"""`hands`: verify, summarise and convert hand histories."""

"""Other languages, each a folder of data, put into the English wordings that the reader knows."""

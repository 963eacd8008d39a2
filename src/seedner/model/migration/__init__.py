"""Reading the models of earlier formats. Nothing else knows how they were laid out."""

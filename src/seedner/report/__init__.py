"""`report.html`: what a model learned, as one page that needs nothing else."""

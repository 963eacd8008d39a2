"""Grave's (2014) convex positive-unlabelled learning and its baseline: `pu` and `svm`."""

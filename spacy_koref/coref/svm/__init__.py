"""The mention-pair SVM of Choi, Park and Lee (2015)."""

"""The process behind `pdf.Pdf`: it opens one PDF after another, and draws what is asked for.

It runs as a package by itself and imports nothing else of unrender, which would double its start-up time.
"""

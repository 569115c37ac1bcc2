"""The page, its attachments and a time -> a PDF/A-3. All of this runs in the process that a Press starts."""

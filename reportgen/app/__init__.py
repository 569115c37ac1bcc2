"""The local page: files and answers in a browser, the same jobs as the commands behind it.

`launch` serves `site`, whose `pages` lie behind `guard`. `fields` and `purposes` make a form of Settings, and
`messages` words a refusal for it. `shelf` keeps the files. `runs` starts `tasks` and `preview` in a child
process, which alone opens a user's table and loads the numerical libraries.
"""

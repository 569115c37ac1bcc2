"""The local page: files and answers in a browser, the same jobs as the commands behind it.

`launch` serves `site`, whose `pages` lie behind `guard` and act through the `controller`. `fields` and `purposes`
make a form of Settings, and `messages` words a refusal for it. `store` keeps the files. `workers` runs `tasks` and
`preview` in a child process, which alone opens a user's table and loads the numerical libraries.
"""

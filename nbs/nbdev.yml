project:
  output-dir: _docs

website:
  title: "openlacu_nb"
  site-url: "/"
  description: "One classifier with three answers: one of your classes, background, or unknown"
  repo-branch: main
  repo-url: ""

format-links:
  - html
  - format: commonmark
    text: Markdown

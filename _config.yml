# The title of the book, its slides and its PDF.
title: "Regression, Step by Step"

# The chapters and assignments to leave out, such as [7, 11, newton].
leave_out: []

# book/fork.md explains the settings above, and those for the launch buttons.
author: ""
copyright: ""
logo: book/_static/mark.svg

# Where the launch buttons fetch the course from. Left empty, this is the repository that
# GitHub Actions is building, or else the git remote.
repository:
  url: ""
  branch: ""

# Where they run it. A JupyterHub with nbgitpuller, if given, takes the place of Binder.
launch_buttons:
  binderhub_url: https://mybinder.org
  jupyterhub_url: ""

only_build_toc_files: true
exclude_patterns: [".*", "**.text.md", assignments/source, book/node_modules, regresslib, regress_course, tests]

execute:
  execute_notebooks: "off" # book/_ext/execution.py runs them.

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

html:
  home_page_in_navbar: false
  favicon: book/_static/mark.svg
  extra_footer: Text under CC BY 4.0, code under the MIT licence.

latex:
  use_jupyterbook_latex: false # `make pdf` prints the HTML.

sphinx:
  local_extensions:
    book._ext: .
  recursive_update: true
  config:
    # The whole list, which leaves out Jupyter Book's scripts for Thebe and toggles.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.viewcode
      - sphinx-mathjax-offline
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_exercise
      - sphinx_external_toc
      - sphinx_proof
      - book._ext
    language: en_GB
    myst_heading_anchors: 3
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    exercise_style: solution_follow_exercise
    # One count runs through a chapter's results, so that Lemma 4.2 follows Theorem 4.1.
    prf_realtyp_to_countertyp: { lemma: theorem, corollary: theorem, proposition: theorem }
    # A notebook that a reader opens may hold any formula, so none may link, or set a style.
    mathjax3_config:
      loader: { load: [ui/safe] }
      options: { safeOptions: { allow: { URLs: none, classes: none, cssIDs: none, styles: none } } }
    default_role: literal
    add_module_names: false
    autodoc_member_order: bysource
    autodoc_preserve_defaults: true
    autodoc_typehints: none
    toc_object_entries: false
    html_static_path: [book/_static]
    html_css_files: [course.css, live.css, print.css]
    html_js_files: [course.js]
    html_domain_indices: false
    html_use_index: false
    html_theme_options:
      logo: { alt_text: "" } # Its text is the title.
      navbar_persistent: [] # Or else the phone menu is dead, and search shows twice.
      footer_content_items: [extra-footer.html]
      back_to_top_button: false # On a phone it would cover the sliders.
      enable_search_shortcuts: false # Sphinx would take / from every editor.
      toc_title: On this page
      use_download_button: false
      use_fullscreen_button: false
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: github-dark-high-contrast

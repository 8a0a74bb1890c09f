title: Support Vector Machines and Kernel Methods
author: the svmlib authors
copyright: "2026"
logo: book/_static/logo.svg
only_build_toc_files: true
exclude_patterns:
  [".*", "*.egg-info", assignments, benchmarks, build, dist, docs, lectures/assignments,
   lectures/slides, node_modules, notebooks, book/_ext, svmlib, tests]

execute:
  # svmbook.execution fills the cache on all cores, and empties it when svmlib changes.
  execute_notebooks: cache
  raise_on_error: true
  stderr_output: warn
  timeout: 300

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

html:
  favicon: book/_static/logo.svg
  extra_footer: "<p>Text under CC BY 4.0, code under the MIT licence.</p>"

# The address comes from the variable BOOK_LAUNCH: see docs/notebooks.md.
repository:
  url: ""

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: book.tex

sphinx:
  recursive_update: true
  extra_extensions: [sphinx_proof, sphinx_exercise, sphinxcontrib.bibtex, sphinx-mathjax-offline]
  local_extensions:
    svmbook: book/_ext
  config:
    project: Support Vector Machines and Kernel Methods
    language: en
    add_module_names: false
    autodoc_default_options: {members: true}
    autodoc_inherit_docstrings: false
    autodoc_member_order: bysource
    autodoc_typehints: none
    default_role: literal
    toc_object_entries: false
    bibtex_default_style: plain
    bibtex_reference_style: author_year
    html_static_path: [book/_static]
    html_css_files: [fonts.css, page.css, blocks.css, cells.css, finding.css, workbook.css]
    mathjax3_config:
      startup: {elements: [".math:not(details:not([open]) *, section section ~ section *)"]}  # see typesetting.js
    html_js_files: [typesetting.js, place.js, scrollers.js]
    html_domain_indices: false
    html_scaled_image_link: false
    html_show_copyright: false
    html_context:
      default_mode: auto
    html_theme_options:
      logo:
        text: Support Vector Machines and Kernel Methods
        alt_text: ""
      navbar_persistent: []
      footer_content_items: [extra-footer.html]
      use_fullscreen_button: false
      toc_title: On this page
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: github-dark-high-contrast
    latex_additional_files: [book/_ext/print.sty]
    latex_domain_indices: false
    latex_use_xindy: false
    latex_elements:
      papersize: a4paper
      pointsize: 11pt
      extraclassoptions: oneside
      fncychap: ""
      fvset: \fvset{fontsize=\footnotesize}
      preamble: \usepackage{print}
    nb_merge_streams: true
    nb_code_prompt_show: Show code
    nb_code_prompt_hide: Hide code
    prf_realtyp_to_countertyp: {lemma: theorem, proposition: theorem, corollary: theorem}

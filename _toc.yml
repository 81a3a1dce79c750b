format: jb-book
root: book/welcome
parts:
  - caption: Before you start
    chapters:
      - file: book/running
      - file: book/notation
      - file: book/refresher
  - caption: Chapters
    numbered: 2
    chapters:
      - glob: lectures/[0-9][0-9]_*
  - caption: Practice
    chapters:
      - file: book/playground
      - file: assignments/release/least_squares/least_squares
        title: "Assignment 1: least squares"
      - file: assignments/release/convexity/convexity
        title: "Assignment 2: convexity"
      - file: assignments/release/lipschitz_step/lipschitz_step
        title: "Assignment 3: step size"
      - file: assignments/release/polynomial_features/polynomial_features
        title: "Assignment 4: features"
      - file: assignments/release/relu_network/relu_network
        title: "Assignment 5: networks"
      - file: assignments/release/newton/newton
        title: "Assignment 6: Newton"
      - file: book/project
  - caption: Reference
    chapters:
      - file: book/onward
      - file: book/datasets
      - file: book/api
      - file: book/troubleshooting
  - caption: For teachers
    chapters:
      - file: book/teaching
      - file: book/fork
      - file: book/grading
      - file: book/gradebook
      - file: book/benchmarks

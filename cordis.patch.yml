- insert:
    - id: dsh-squeeze
      name: dsh-squeeze

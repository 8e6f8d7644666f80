models:
  - name: input_problems
    description: >
      One row per fault in the loaded files; empty when they are sound. A test requires that.
      It scans every raw table, so keep it out of reports.
    columns:
      - name: file_name
        description: The CSV.
      - name: column_name
        description: The column, or the columns of a key.
      - name: row_number
        description: Row 1 is the first below the header. Blank rows do not count.
      - name: row_key
        description: An id to search the file for, where the value is not one itself.
      - name: value
        description: The value at fault.
      - name: problem
        description: The rule that it breaks.

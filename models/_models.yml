models:
  - name: input_problems
    description: >
      One row per fault in the loaded files. A build fails unless it is empty.
      It reads every raw table, so keep it out of reports.
    columns:
      - name: file_name
        description: The name of the CSV file that has the fault.
      - name: column_name
        description: The column that has the fault. For a repeated key, it names all the key's columns.
      - name: row_number
        description: The number of the row. Row 1 is the first below the header, and blank rows do not count.
      - name: row_key
        description: An id that helps you find the row in the file. It is null if the value itself does that.
      - name: value
        description: The value that has the fault.
      - name: problem
        description: What is wrong with the value, and often how to correct it.

models:
  - name: int_zip_coordinates
    description: >
      One row per zip prefix that has a point in Brazil, with the median of its distinct points.
      It is a table, so that the medians are worked out only once for customers and sellers.
    columns:
      - name: zip_code_prefix
        description: The first five digits of the postal code, and the key of this table.
        data_tests: [unique]

unit_tests:
  - name: stray_and_repeated_points_do_not_move_a_prefix
    model: int_zip_coordinates
    given:
      - input: ref('stg_geolocation')
        format: csv
        rows: |
          zip_code_prefix,latitude,longitude
          01000,-23,-46
          01000,-23,-46
          01000,-23,-46
          01000,-24,-47
          01000,-28,-51
          01000,41,-8
          02000,-34,-74.5
          02000,5.5,-28.5
          03000,-34.1,-50
          03000,5.6,-50
          03000,-10,-74.6
          03000,-10,-28.4
    expect:
      format: csv
      rows: |
        zip_code_prefix,latitude,longitude
        01000,-24,-47
        02000,-14.25,-51.5

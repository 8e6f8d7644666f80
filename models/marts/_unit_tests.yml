unit_tests:
  - name: lateness_needs_a_passed_day_and_a_stage_both_ends_in_order
    model: fct_orders
    given:
      - input: ref('stg_orders')
        format: csv
        rows: |
          order_id,is_delivered,is_open,order_date,order_purchase_timestamp,order_approved_at,order_delivered_carrier_date,order_delivered_customer_date,order_estimated_delivery_date
          promised_day,1,0,2018-01-01,,,,2018-01-10 23:59:59,2018-01-10
          day_after,1,0,2018-01-01,,,,2018-01-11 00:00:00,2018-01-10
          no_date,1,0,2018-01-01,,,,,2018-01-10
          canceled_with_date,0,0,2018-01-01,,,,2018-01-12 08:00:00,2018-01-10
          late,1,0,2018-01-01,2018-01-01 00:00:00,2018-01-01 01:30:00,2018-01-02 12:00:00,2018-01-05 18:00:00,2018-01-03
          carried_early,1,0,2018-01-02,2018-01-02 00:00:00,2018-01-02 00:00:00,2018-01-01 00:00:00,2018-01-03 00:00:00,2018-01-03
          arrived_early,1,0,2018-01-01,2018-01-01 00:00:00,,2018-01-03 00:00:00,2018-01-02 00:00:00,2018-01-03
          overdue,0,1,2018-01-01,2018-01-01 00:00:00,,2018-01-02 00:00:00,2018-01-03 00:00:00,2018-01-31
          due_on_last_day,0,1,2018-01-01,2018-01-01 00:00:00,,,,2018-02-01
          canceled_last,0,0,2018-02-01,2018-02-01 00:00:00,,,,2018-01-03
      - {input: ref('dim_customers'), rows: []}
      - {input: ref('fct_order_items'), rows: []}
      - {input: ref('fct_order_payments'), rows: []}
      - {input: ref('fct_order_reviews'), rows: []}
    expect:
      format: csv
      rows: |
        order_id,delivery_status,delivery_days,days_late,is_overdue,approval_hours,handling_days,transit_days
        promised_day,on_time,9,0,0,,,
        day_after,late,10,1,0,,,
        no_date,unknown,,,0,,,
        canceled_with_date,not_delivered,,,0,,,
        late,late,4,2,0,1.5,1.5,3.25
        carried_early,on_time,1,0,0,0,,2
        arrived_early,on_time,1,0,0,,2,
        overdue,not_delivered,,,1,,1,
        due_on_last_day,not_delivered,,,0,,,
        canceled_last,not_delivered,,,0,,,

  - name: orders_and_reviews_are_ranked_by_time_then_id
    model: fct_orders
    given:
      - input: ref('stg_orders')
        format: csv
        rows: |
          order_id,customer_id,order_purchase_timestamp,order_date
          a,c1,2018-02-01 00:00:00,2018-02-01
          c,c2,2018-01-31 23:00:00,2018-01-31
          b,c3,2018-01-31 23:00:00,2018-01-31
          d,c4,2018-03-01 00:00:00,2018-03-01
      - input: ref('dim_customers')
        format: csv
        rows: |
          customer_id,customer_unique_id,first_order_date
          c1,returning,2018-01-31
          c2,returning,2018-01-31
          c3,returning,2018-01-31
          c4,new,2018-03-01
      - {input: ref('fct_order_items'), rows: []}
      - {input: ref('fct_order_payments'), rows: []}
      - input: ref('fct_order_reviews')
        format: csv
        rows: |
          order_id,review_id,review_answer_timestamp,review_score
          a,earlier,2018-01-01 10:00:00,1
          a,later,2018-01-02 10:00:00,2
          b,a_undated,,1
          b,dated,2018-01-01 10:00:00,3
          c,tied_2,2018-01-01 10:00:00,1
          c,tied_1,2018-01-01 10:00:00,4
    expect:
      format: csv
      rows: |
        order_id,customer_order_number,months_since_first_order,review_score,item_count,gross_order_value
        b,1,0,3,0,
        c,2,0,4,0,
        a,3,1,2,0,
        d,1,0,,0,

  - name: a_category_falls_back_to_portuguese_then_unknown
    model: dim_products
    given:
      - input: ref('stg_products')
        format: csv
        rows: |
          product_id,product_category_name
          translated,brinquedos
          untranslated,pc_gamer
          uncategorised,
      - input: ref('stg_category_translation')
        rows: [{product_category_name: brinquedos, product_category_name_english: toys}]
    expect:
      format: csv
      rows: |
        product_id,product_category,category_label
        translated,toys,toys
        untranslated,pc_gamer,pc_gamer
        uncategorised,,unknown

  - name: labels_that_differ_only_in_case_are_one
    model: dim_products
    given:
      - input: ref('stg_products')
        format: csv
        rows: |
          product_id,product_category_name
          capitals,casa
          lower_case,jardim
          alone,dvds
      - input: ref('stg_category_translation')
        format: csv
        rows: |
          product_category_name,product_category_name_english
          casa,Home_Garden
          jardim,home_garden
          dvds,DVDs
    expect:
      format: csv
      rows: |
        product_id,product_category,category_label
        capitals,Home_Garden,home_garden
        lower_case,home_garden,home_garden
        alone,DVDs,DVDs

  - name: an_item_is_shipped_late_only_after_its_limit
    model: fct_order_items
    given:
      - input: ref('stg_order_items')
        format: csv
        rows: |
          order_id,order_item_id,shipping_limit_date
          carried,1,2018-01-02 10:00:00
          carried,2,2018-01-02 09:59:59
          carried,3,
          waiting,1,2018-01-02 10:00:00
      - input: ref('stg_orders')
        rows: [{order_id: carried, order_delivered_carrier_date: "2018-01-02 10:00:00"}, {order_id: waiting}]
      - {input: ref('dim_customers'), rows: []}
      - {input: ref('dim_sellers'), rows: []}
    expect:
      format: csv
      rows: |
        order_item_key,is_shipped_late
        carried-1,0
        carried-2,1
        carried-3,
        waiting-1,

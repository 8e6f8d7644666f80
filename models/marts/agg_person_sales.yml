models:
  - name: agg_person_sales
    description: One row per person, with their figures over all dates.
    config: {contract: {enforced: true}}
    data_tests:
      - reconciles:
          name: agg_person_sales_reconciles
          arguments:
            to:
              - relation: ref('fct_orders')
                figures: |
                  sum(net_order_count) = count(*) filter (is_canceled = 0 and item_count > 0)
                  sum(net_sales_value) = sum(gross_order_value) filter (is_canceled = 0)
    columns:
      - name: customer_unique_id
        description: >-
          The id of the person, and the key of this table. Use it to join to dim_customers.
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: customer_state
        description: The two-letter code of the customer's state in the person's latest order.
        data_type: varchar
      - name: first_order_date
        description: The day of the person's first order, even if it was canceled.
        data_type: date
      - name: last_order_date
        description: The day of the person's latest order, even if it was canceled.
        data_type: date
      - name: recency_days
        description: >-
          The number of days from the person's last sale to the latest sale in the data. A sale is
          an order that has items and is not canceled. It is null if the person has no sale.
        data_type: integer
      - name: net_order_count
        description: "{{ doc('net_order_count') }}"
        data_type: bigint
        constraints: [{type: not_null}]
      - name: net_sales_value
        description: "{{ doc('net_sales_value') }}"
        data_type: decimal(18, 2)
        constraints: [{type: not_null}]
      - name: purchase_day_count
        description: >-
          The number of different days on which the person placed an order that has items and is not
          canceled. More than 1 means that they came back.
        data_type: integer
        constraints: [{type: not_null}]

unit_tests:
  - name: a_person_has_dates_of_all_orders_and_figures_of_net_ones
    model: agg_person_sales
    given:
      - input: ref('dim_customers')
        format: csv
        rows: |
          customer_id,customer_unique_id,customer_state
          c1,moved,SP
          c2,moved,SP
          c3,moved,BA
          c4,itemless,RJ
          c5,orderless,MG
          c6,latest,PR
      - input: ref('fct_orders')
        format: csv
        rows: |
          customer_id,customer_order_number,order_date,is_canceled,item_count,gross_order_value
          c1,1,2018-01-01,0,1,10
          c2,2,2018-01-01,0,2,20
          c3,3,2018-01-05,1,1,40
          c4,1,2018-01-08,0,0,
          c6,1,2018-01-03,0,1,5
    expect:
      format: csv
      rows: |
        customer_unique_id,customer_state,first_order_date,last_order_date,recency_days,net_order_count,net_sales_value,purchase_day_count
        moved,BA,2018-01-01,2018-01-05,2,2,30,1
        itemless,RJ,2018-01-08,2018-01-08,,0,0,0
        orderless,MG,,,,0,0,0
        latest,PR,2018-01-03,2018-01-03,0,1,5,1

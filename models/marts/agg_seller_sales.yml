models:
  - name: agg_seller_sales
    description: >-
      One row per seller, even if they have no sales. The figures cover all dates, and leave out
      canceled orders.
    config: {contract: {enforced: true}}
    data_tests:
      - reconciles:
          name: agg_seller_sales_reconciles
          arguments:
            to:
              - relation: ref('dim_sellers')
                figures: |
                  count(*) = count(*)
              - relation: ref('fct_order_items')
                figures: |
                  sum(net_item_count) = count(*) filter (is_canceled = 0)
                  sum(net_sales_value) = sum(gross_item_value) filter (is_canceled = 0)
    columns:
      - name: seller_id
        description: The id of the seller, and the key of this table. Use it to join to dim_sellers.
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: net_order_count
        description: >-
          The number of orders that have an item of this seller and are not canceled. An order with
          several sellers counts once for each, so do not add up this column.
        data_type: bigint
        constraints: [{type: not_null}]
      - name: net_item_count
        description: "{{ doc('net_item_count') }}"
        data_type: bigint
        constraints: [{type: not_null}]
      - name: net_sales_value
        description: "{{ doc('net_sales_value') }}"
        data_type: decimal(18, 2)
        constraints: [{type: not_null}]
      - name: review_score
        description: "{{ doc('mean_order_score') }}"
        data_type: double
      - name: dated_delivery_count
        description: "{{ doc('dated_delivery_count') }}"
        data_type: bigint
        constraints: [{type: not_null}]
      - name: late_order_count
        description: "{{ doc('late_order_count') }}"
        data_type: bigint
        constraints: [{type: not_null}]

unit_tests:
  - name: an_order_counts_once_for_each_of_its_sellers
    model: agg_seller_sales
    given:
      - input: ref('dim_sellers')
        rows: [{seller_id: busy}, {seller_id: partner}, {seller_id: canceled_only}]
      - input: ref('fct_order_items')
        format: csv
        rows: |
          order_id,seller_id,is_canceled,gross_item_value
          shared,busy,0,10
          shared,busy,0,10
          shared,partner,0,5
          undated,busy,0,1
          canceled,canceled_only,1,99
      - input: ref('fct_orders')
        format: csv
        rows: |
          order_id,review_score,delivery_days,delivery_status
          shared,1,30,late
          undated,4,,unknown
          canceled,5,,not_delivered
    expect:
      format: csv
      rows: |
        seller_id,net_order_count,net_item_count,net_sales_value,review_score,dated_delivery_count,late_order_count
        busy,2,3,21,2.5,1,1
        partner,1,1,5,1,1,1
        canceled_only,0,0,0,,0,0

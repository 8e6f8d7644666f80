models:
  - name: agg_daily_sales
    description: >-
      One row per day on which an item was bought. The sums of its gross figures equal the summary
      that a refresh prints.
    config: {contract: {enforced: true}}
    data_tests:
      - reconciles:
          name: agg_daily_sales_reconciles
          arguments:
            to:
              - relation: ref('fct_orders')
                figures: |
                  sum(order_count) = count(*) filter (item_count > 0)
                  sum(item_count) = sum(item_count)
                  sum(gross_sales_value) = sum(gross_order_value)
                  sum(net_order_count) = count(*) filter (is_canceled = 0 and item_count > 0)
                  sum(net_sales_value) = sum(gross_order_value) filter (is_canceled = 0)
    columns:
      - name: order_date
        description: The day on which the orders were placed, and the key of this table.
        data_type: date
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: order_count
        description: The number of orders that have at least one item, including canceled orders.
        data_type: bigint
      - name: item_count
        description: The number of units sold, including those of canceled orders.
        data_type: bigint
      - name: gross_sales_value
        description: >-
          The price plus freight of the items sold, in Brazilian reais. Canceled orders are
          included.
        data_type: decimal(18, 2)
      - name: net_order_count
        description: "{{ doc('net_order_count') }}"
        data_type: bigint
      - name: net_sales_value
        description: "{{ doc('net_sales_value') }}"
        data_type: decimal(18, 2)
        constraints: [{type: not_null}]

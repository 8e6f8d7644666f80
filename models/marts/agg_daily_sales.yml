models:
  - name: agg_daily_sales
    description: One row per purchase date that has an item. Its sums equal the refresh summary.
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
        description: The key, the day of the purchases.
        data_type: date
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: order_count
        description: Orders with items, of every status.
        data_type: bigint
      - name: item_count
        description: Units sold, in orders of every status.
        data_type: bigint
      - name: gross_sales_value
        description: Price plus freight of every status, in reais.
        data_type: decimal(18, 2)
      - name: net_order_count
        description: Orders with items that are not canceled.
        data_type: bigint
      - name: net_sales_value
        description: Price plus freight of those orders, in reais; 0 when there is none.
        data_type: decimal(18, 2)
        constraints: [{type: not_null}]

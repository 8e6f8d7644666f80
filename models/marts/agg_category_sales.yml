models:
  - name: agg_category_sales
    description: One row per category_label, with or without sales, over orders that are not canceled.
    config: {contract: {enforced: true}}
    data_tests:
      - reconciles:
          name: agg_category_sales_reconciles
          arguments:
            to:
              - relation: ref('dim_products')
                figures: |
                  count(*) = count(distinct category_label)
              - relation: ref('fct_order_items')
                figures: |
                  sum(net_item_count) = count(*) filter (is_canceled = 0)
                  sum(net_sales_value) = sum(gross_item_value) filter (is_canceled = 0)
                  sum(net_product_value) = sum(item_price) filter (is_canceled = 0)
    columns:
      - name: category_label
        description: The key. Joins to dim_products.
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: net_order_count
        description: Orders. One with several categories counts for each, so the sum exceeds the orders.
        data_type: bigint
        constraints: [{type: not_null}]
      - name: net_item_count
        description: Units sold.
        data_type: bigint
        constraints: [{type: not_null}]
      - name: net_sales_value
        description: Price plus freight of the category's own items, in reais; 0 when there is none.
        data_type: decimal(18, 2)
        constraints: [{type: not_null}]
      - name: net_product_value
        description: The same without freight.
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
        description: Orders delivered after the promised day.
        data_type: bigint
        constraints: [{type: not_null}]

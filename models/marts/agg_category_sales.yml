models:
  - name: agg_category_sales
    description: >-
      One row per product category, even if it has no sales. The figures cover all dates, and leave
      out canceled orders.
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
        description: >-
          The product category, and the key of this table. Use it to join to dim_products.
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: net_order_count
        description: >-
          The number of orders that have an item of this category and are not canceled. An order
          with several categories counts once for each, so do not add up this column.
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
      - name: net_product_value
        description: "{{ doc('net_product_value') }}"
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

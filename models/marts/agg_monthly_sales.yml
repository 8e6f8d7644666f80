models:
  - name: agg_monthly_sales
    description: One row per month, for every month from the first purchase to the last.
    config: {contract: {enforced: true}}
    data_tests:
      - reconciles:
          name: agg_monthly_sales_reconciles
          arguments:
            to:
              - relation: ref('fct_orders')
                figures: |
                  sum(placed_order_count) = count(*)
                  sum(canceled_order_count) = sum(is_canceled)
                  sum(net_order_count) = count(*) filter (is_canceled = 0 and item_count > 0)
                  sum(net_sales_value) = sum(gross_order_value) filter (is_canceled = 0)
                  sum(net_product_value) = sum(product_value) filter (is_canceled = 0)
    columns:
      - name: month_start_date
        description: >-
          The first day of the month in which the orders were placed, and the key of this table.
        data_type: date
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: placed_order_count
        description: >-
          The number of all orders, including canceled orders and orders without items. Divide
          canceled_order_count by it to get the cancellation rate.
        data_type: bigint
        constraints: [{type: not_null}]
      - name: canceled_order_count
        description: The number of canceled orders, including those without items.
        data_type: bigint
        constraints: [{type: not_null}]
      - name: net_order_count
        description: "{{ doc('net_order_count') }}"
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
      - name: is_full_month
        description: 1 if every day of the month has a sale that is not canceled, and 0 if not.
        data_type: integer
        constraints: [{type: not_null}]
      - name: net_sales_growth
        description: >-
          The change in net sales since the month before, where 0.1 means 10% more. It is null
          unless both months have a sale on every day.
        data_type: double

unit_tests:
  - name: growth_needs_two_full_months
    model: agg_monthly_sales
    given:
      - input: ref('fct_orders')
        format: sql
        # A sale on each day from 2 December to 31 March, and one canceled order in May.
        rows: |
          select
              range::date as order_date, (month(range) = 5)::integer as is_canceled, 1 as item_count,
              case month(range) when 1 then 28 when 3 then 56 else 31 end as gross_order_value,
              1 as product_value
          from range(date '2017-12-02', date '2018-05-02', interval 1 day) where month(range) != 4
    expect:
      format: csv
      rows: |
        month_start_date,placed_order_count,net_order_count,net_sales_value,is_full_month,net_sales_growth
        2017-12-01,30,30,930,0,
        2018-01-01,31,31,868,1,
        2018-02-01,28,28,868,1,0
        2018-03-01,31,31,1736,1,1
        2018-04-01,0,0,0,0,
        2018-05-01,1,0,0,0,

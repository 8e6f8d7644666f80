name: olist_pipeline
profile: olist_pipeline

test-paths: [tests/dbt]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false
  # With --select, leave out the tests that need a model which the selection does not lead to.
  indirect_selection: buildable

on-run-end:
  - "{{ record_built(results) }}"

vars:
  order_statuses: [created, approved, invoiced, processing, shipped, delivered, canceled, unavailable]
  # No date of an order may lie further than this from its purchase. Olist's furthest is 210 days.
  max_days_from_purchase: 730

models:
  olist_pipeline:
    staging:
      +materialized: view
    intermediate:
      +materialized: table
    marts:
      +materialized: table
      +contract:
        enforced: true
      +persist_docs:
        relation: true
        columns: true

data_tests:
  olist_pipeline:
    # The files must agree with each other. Each check may find `share` of its total, and `plus`
    # more so that a small extract passes. The comments give what Olist's own files have.
    agreement:
      +tags: agreement
      # A check named by --accept counts 1 and only warns. Any other counts 2 and fails.
      +fail_calc: coalesce(max(if(is_accepted, 1, 2)), 0)
      +error_if: "> 1"

      payments_cover_orders:
        +meta:
          files: [order_payments, orders]
          cause: the payments file was cut or filtered
          limits:
            orders:  # 1 of 96,478
              {finding: delivered orders have no payment, share: 0.00005, plus: 1}

      payments_match_items:
        +meta:
          files: [order_payments, order_items]
          cause: one of them was cut or filtered, or its amounts were rescaled or mistyped
          limits:
            orders:  # 249 of 98,665, mostly interest on instalments
              {finding: orders were paid over R$ 1 more or less than their items, share: 0.005, plus: 8}
            reais:  # 3,271 of 15.8 million
              {finding: reais of sales are not matched by their payments, share: 0.001, plus: 250}

      reviews_cover_orders:
        +meta:
          files: [order_reviews, orders]
          cause: the reviews file was cut or filtered
          limits:
            late:  # 153 of 6,534
              {finding: late orders have no review, share: 0.04, plus: 6}
            others:  # 493 of 89,944
              {finding: delivered orders that were not late have no review, share: 0.01, plus: 6}

      delivery_dates_cover_orders:
        +meta:
          files: [orders]
          cause: a date column was blanked, or the statuses were changed
          limits:
            orders:  # 9 of 96,478
              {finding: delivered orders lack a carrier or delivery date, share: 0.0002, plus: 8}

      coordinates_cover_customers:
        +meta:
          files: [geolocation, customers, sellers]
          cause: the geolocation file was cut, filtered or rescaled, or zip prefixes were blanked
          limits:
            customers_in_df:  # 171 of 2,140
              {finding: customers in DF have no coordinates, share: 0.12, plus: 15}
            other_customers:  # 108 of 97,301
              {finding: customers outside DF have no coordinates, share: 0.003, plus: 15}
            sellers:  # 7 of 3,095
              {finding: sellers have no coordinates, share: 0.005, plus: 7}

      translations_cover_categories:
        +meta:
          files: [product_category_translation, products]
          cause: the translation file was cut or filtered, or categories were renamed or blanked
          limits:
            categories:  # 2 of 73
              {finding: categories have no translation, share: 0, plus: 2}
            products:  # 610 of 32,951
              {finding: products have no category, share: 0.05, plus: 10}

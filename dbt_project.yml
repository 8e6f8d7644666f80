name: olist_pipeline
profile: olist_pipeline

test-paths: [tests/dbt]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false
  # With --select, run a test only if each model that it reads is selected, or is upstream of one.
  indirect_selection: buildable

on-run-end:
  - "{{ record_built(results) }}"

vars:
  # Each status is in one list. An open order may still arrive. Net sales leave out canceled ones.
  order_statuses:
    open: [created, approved, invoiced, processing, shipped]
    delivered: [delivered]
    canceled: [canceled, unavailable]
  # No date of an order may lie further than this from its purchase. Olist's furthest is 210 days.
  max_days_from_purchase: 730

models:
  olist_pipeline:
    # An incremental model fails if its columns or their types change. By default, dbt would leave
    # a new column out, and would store 10.49 as 10 in a column that began with whole numbers.
    +on_schema_change: fail
    staging:
      +materialized: view
    intermediate:
      +materialized: table
    marts:
      +materialized: table
      +persist_docs:
        relation: true
        columns: true

data_tests:
  olist_pipeline:
    # These checks compare the files with each other. A check fails when it finds more than
    # share * total + plus. With a share of 0.01 and a plus of 8, 18 of 1,000 orders may be at
    # fault. The plus lets a small extract pass.
    #
    # The comment beside each limit says how many faults Olist's own files have.
    #
    # The share of orders without a review depends on the day on which the files were exported. So
    # we cut Olist's files at each day, as if they were exported then, and kept one row for each
    # review_id. "Up to 5%" is the highest share on any of those days. We left out the days on
    # which the check covered 500 orders or fewer, since such a small group varies a lot.
    agreement:
      +tags: agreement

      files_have_rows:
        +meta:
          cause: the export was empty, or was cut after its header
          limits:
            files:
              {finding: files have a header and no row, share: 0, plus: 0}

      items_cover_orders:
        +meta:
          files: [order_items, orders]
          cause: the items file was cut or filtered
          limits:
            delivered:  # none of 96,478
              {finding: delivered orders have no item, share: 0, plus: 0}
            under_way:  # 3 of 1,724
              {finding: orders under way have no item, share: 0.02, plus: 4}
            canceled:  # 164 of 625, and 53 of 84 in August 2018
              {finding: canceled orders have no item, share: 0.6, plus: 25}

      item_numbers_have_no_gap:
        +meta:
          files: [order_items]
          cause: rows were deleted, or it has only some sellers' or products' items
          limits:
            orders:  # none of 98,666
              {finding: orders have a gap in their item numbers, share: 0, plus: 0}

      payments_cover_orders:
        +meta:
          files: [order_payments, orders]
          cause: the payments file was cut or filtered
          limits:
            orders:  # 1 of 96,478
              {finding: delivered orders have no payment, share: 0.001, plus: 3}
            undelivered:  # none of 2,963
              {finding: orders that are not delivered have no payment, share: 0.02, plus: 4}

      payments_match_items:
        +meta:
          files: [order_payments, order_items]
          cause: one of the two files was cut or filtered, or its amounts were rescaled or mistyped
          limits:
            orders:  # 249 of 98,665, mostly interest on instalments
              {finding: orders were paid over R$ 1 more or less than their items, share: 0.01, plus: 8}
            reais:  # 3,271 of 15.8 million
              {finding: reais of sales are not matched by their payments, share: 0.002, plus: 250}

      reviews_cover_orders:
        +meta:
          files: [order_reviews, orders]
          cause: the reviews file was cut or filtered
          limits:
            late:  # up to 5%
              {finding: orders that came late over 30 days ago have no review, share: 0.1, plus: 10}
            others:  # up to 3.5%
              {finding: orders that came on time over 30 days ago have no review, share: 0.04, plus: 10}
            recent:  # up to 6.2%
              {finding: orders that came 7 to 30 days ago have no review, share: 0.25, plus: 8}
            undelivered:  # up to 5.7%
              {finding: undelivered orders that were due over 30 days ago have no review, share: 0.15, plus: 8}

      delivery_dates_cover_orders:
        +meta:
          files: [orders]
          cause: a date column was blanked or filled in, or the statuses were changed
          limits:
            orders:  # 9 of 96,478
              {finding: delivered orders lack a carrier or delivery date, share: 0.002, plus: 10}
            undelivered:  # none of 1,729
              {finding: open orders have a delivery date, share: 0.02, plus: 10}

      orders_have_own_customer:
        +meta:
          files: [orders]
          cause: a customer_id was filled down, or replaced by the person's id
          limits:
            orders:  # none of 99,441
              {finding: orders have the customer_id of another order, share: 0, plus: 0}

      coordinates_cover_customers:
        +meta:
          files: [geolocation, customers, sellers]
          cause: the geolocation file was cut, filtered or rescaled, or zip prefixes were blanked
          limits:
            customers_in_df:  # 171 of 2,140
              {finding: customers in DF have no coordinates, share: 0.2, plus: 15}
            other_customers:  # 108 of 97,301
              {finding: customers outside DF have no coordinates, share: 0.01, plus: 15}
            sellers:  # 7 of 3,095
              {finding: sellers have no coordinates, share: 0.02, plus: 7}

      translations_cover_categories:
        +meta:
          files: [product_category_translation, products]
          cause: the translation file was cut or filtered, or categories were renamed or blanked
          limits:
            categories:  # 2 of 73
              {finding: categories have no translation, share: 0.05, plus: 4}
            products:  # 610 of 32,951
              {finding: products have no category, share: 0.1, plus: 10}

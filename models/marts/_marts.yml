# The star. Each aggregate has a YAML file of its own, so that it is easy to delete.
# The links and lists that sources.yml declares are tested there, through input_problems.

models:
  - name: dim_customers
    description: One row per customer_id. Olist gives a person a new customer_id for each order.
    config: {contract: {enforced: true}}
    columns:
      - name: customer_id
        description: >-
          The id of the customer of one order, and the key of this table. To count people, use
          customer_unique_id instead.
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: customer_unique_id
        description: The id of the person, which is the same in all of their orders.
        data_type: varchar
        constraints: [{type: not_null}]
      - name: customer_zip_code_prefix
        description: "{{ doc('zip_code_prefix') }}"
        data_type: varchar
      - name: customer_city
        description: "{{ doc('city') }}"
        data_type: varchar
      - name: customer_state
        description: "{{ doc('state') }}"
        data_type: varchar
      - name: customer_region
        description: "{{ doc('region') }}"
        data_type: varchar
        constraints:
          - type: check
            expression: customer_region in ('North', 'Northeast', 'Central-West', 'Southeast', 'South')
      - name: customer_latitude
        description: "{{ doc('latitude') }}"
        data_type: double
      - name: customer_longitude
        description: "{{ doc('longitude') }}"
        data_type: double
      - name: first_order_date
        description: >-
          The day of the person's first order, even if it was canceled. It is null if they have no
          order.
        data_type: date
      - name: customer_state_name
        description: "{{ doc('state_name') }}"
        data_type: varchar

  - name: dim_sellers
    description: One row per seller.
    config: {contract: {enforced: true}}
    columns:
      - name: seller_id
        description: The id of the seller, and the key of this table.
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: seller_zip_code_prefix
        description: "{{ doc('zip_code_prefix') }}"
        data_type: varchar
      - name: seller_city
        description: "{{ doc('city') }}"
        data_type: varchar
      - name: seller_state
        description: "{{ doc('state') }}"
        data_type: varchar
      - name: seller_region
        description: "{{ doc('region') }}"
        data_type: varchar
        constraints:
          - type: check
            expression: seller_region in ('North', 'Northeast', 'Central-West', 'Southeast', 'South')
      - name: seller_latitude
        description: "{{ doc('latitude') }}"
        data_type: double
      - name: seller_longitude
        description: "{{ doc('longitude') }}"
        data_type: double
      - name: seller_state_name
        description: "{{ doc('state_name') }}"
        data_type: varchar

  - name: dim_products
    description: One row per product.
    config: {contract: {enforced: true}}
    columns:
      - name: product_id
        description: The id of the product, and the key of this table.
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: product_category_name
        description: >-
          The product's category in Portuguese, in lower case. It is null if the product has no
          category.
        data_type: varchar
      - name: product_category
        description: >-
          The product's category in English, or in Portuguese if there is no translation. It is null
          if the product has no category.
        data_type: varchar
      - name: category_label
        description: >-
          The category to group by in reports. It is in English if there is a translation, and is
          'unknown' for a product with no category. Names that differ only in letter case share one
          label.
        data_type: varchar
        constraints: [{type: not_null}]
      - name: product_photos_qty
        description: The number of photos in the product's listing.
        data_type: integer
      - name: product_weight_g
        description: The weight of the product, in grams.
        data_type: integer
      - name: product_length_cm
        description: The length of the product, in centimetres.
        data_type: integer
      - name: product_height_cm
        description: The height of the product, in centimetres.
        data_type: integer
      - name: product_width_cm
        description: The width of the product, in centimetres.
        data_type: integer

  - name: dim_dates
    description: One row per day, for every year from the first purchase to the last.
    config: {contract: {enforced: true}}
    columns:
      - name: order_date
        description: The calendar day, and the key of this table.
        data_type: date
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: year
        description: The calendar year, such as 2018.
        data_type: integer
      - name: quarter
        description: The quarter of the year, from 1 to 4.
        data_type: integer
      - name: month
        description: The number of the month, from 1 to 12.
        data_type: integer
      - name: iso_weekday
        description: The number of the weekday, from 1 for Monday to 7 for Sunday.
        data_type: integer
      - name: year_month
        description: The year and month as text, such as 2018-03. It sorts in date order.
        data_type: varchar
      - name: is_weekend
        description: 1 if the day is a Saturday or a Sunday, and 0 if not.
        data_type: integer
      - name: month_name
        description: The name of the month in English, such as January. Sort it by the column month.
        data_type: varchar
      - name: weekday_name
        description: >-
          The name of the weekday in English, such as Monday. Sort it by the column iso_weekday.
        data_type: varchar
      - name: week_start_date
        description: The date of the Monday on which this day's week starts.
        data_type: date

  - name: fct_order_items
    description: >-
      One row per unit sold, including the units of canceled orders. An order can have several rows.
    config: {contract: {enforced: true}}
    columns:
      - name: order_item_key
        description: The key of this table. It is made of order_id, a hyphen and order_item_id.
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: order_id
        description: "{{ doc('order_id') }}"
        data_type: varchar
        constraints: [{type: not_null}]
      - name: order_item_id
        description: The number of the unit within its order, starting at 1.
        data_type: integer
        constraints: [{type: not_null}]
      - name: customer_id
        description: "{{ doc('customer_id') }}"
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests:
          - relationships:
              name: items_find_their_customer
              arguments: {to: "ref('dim_customers')", field: customer_id}
      - name: product_id
        description: The id of the product. Use it to join to dim_products.
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests:
          - relationships:
              name: items_find_their_product
              arguments: {to: "ref('dim_products')", field: product_id}
      - name: seller_id
        description: The id of the seller. Use it to join to dim_sellers.
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests:
          - relationships:
              name: items_find_their_seller
              arguments: {to: "ref('dim_sellers')", field: seller_id}
      - name: order_status
        description: "{{ doc('order_status') }}"
        data_type: varchar
      - name: order_purchase_timestamp
        description: "{{ doc('order_purchase_timestamp') }}"
        data_type: timestamp
      - name: order_approved_at
        description: "{{ doc('order_approved_at') }}"
        data_type: timestamp
      - name: shipping_limit_date
        description: The date and time by which the seller must hand the item to the carrier.
        data_type: timestamp
      - name: item_price
        description: The price of the unit, without freight, in Brazilian reais.
        data_type: decimal(18, 2)
        constraints: [{type: not_null}]
      - name: freight_value
        description: The unit's share of the order's freight, in Brazilian reais.
        data_type: decimal(18, 2)
        constraints: [{type: not_null}]
      - name: gross_item_value
        description: The price plus freight of the unit, in Brazilian reais.
        data_type: decimal(18, 2)
        constraints: [{type: not_null}]
      - name: order_date
        description: "{{ doc('order_date') }}"
        data_type: date
        constraints: [{type: not_null}]
      - name: is_canceled
        description: "{{ doc('is_canceled') }}"
        data_type: integer
        constraints: [{type: not_null}]
      - name: distance_km
        description: >-
          The straight-line distance from the seller to the customer, in kilometres. It is null if
          either has no coordinates.
        data_type: double
      - name: is_shipped_late
        description: >-
          1 if the order reached the carrier after the item's shipping_limit_date, and 0 if not. It
          is null if either time is missing.
        data_type: integer

  - name: fct_orders
    description: One row per order, including canceled orders and orders that have no item.
    config: {contract: {enforced: true}}
    columns:
      - name: order_id
        description: The id of the order, and the key of this table.
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: customer_id
        description: "{{ doc('customer_id') }}"
        data_type: varchar
        constraints: [{type: not_null}]
      - name: order_date
        description: "{{ doc('order_date') }}"
        data_type: date
        constraints: [{type: not_null}]
        data_tests:
          - relationships:
              name: orders_find_their_date
              arguments: {to: "ref('dim_dates')", field: order_date}
      - name: order_status
        description: "{{ doc('order_status') }}"
        data_type: varchar
        constraints: [{type: not_null}]
      - name: is_canceled
        description: "{{ doc('is_canceled') }}"
        data_type: integer
        constraints: [{type: not_null}]
      - name: order_purchase_timestamp
        description: "{{ doc('order_purchase_timestamp') }}"
        data_type: timestamp
        constraints: [{type: not_null}]
      - name: order_approved_at
        description: "{{ doc('order_approved_at') }}"
        data_type: timestamp
      - name: order_delivered_carrier_date
        description: The date and time at which the carrier took the order.
        data_type: timestamp
      - name: order_delivered_customer_date
        description: The date and time at which the customer received the order.
        data_type: timestamp
      - name: order_estimated_delivery_date
        description: The delivery day that the customer was promised at the time of the purchase.
        data_type: timestamp
      - name: item_count
        description: The number of units in the order. It is 0 for an order without items.
        data_type: integer
        constraints: [{type: not_null}]
      - name: gross_order_value
        description: >-
          The price plus freight of all units in the order, in Brazilian reais. It is null for an
          order without items, so that averages skip that order.
        data_type: decimal(18, 2)
      - name: payment_value
        description: >-
          The sum of the order's payments, in Brazilian reais. It can differ from the value of the
          items. It is null if the order has no payment.
        data_type: decimal(18, 2)
      - name: delivery_days
        description: >-
          The number of calendar days from the purchase to the delivery. It is null unless the order
          is delivered and has a delivery date.
        data_type: integer
      - name: delivery_status
        description: >-
          Whether the order arrived by the promised day, as on_time or late. It is unknown for a
          delivered order with no delivery date, and not_delivered for all other orders.
        data_type: varchar
        constraints:
          - type: not_null
          - type: check
            expression: delivery_status in ('late', 'on_time', 'unknown', 'not_delivered')
      - name: review_score
        description: >-
          The score of the order's latest review, from 1 (worst) to 5 (best). It is null if the
          order has no review.
        data_type: integer
      - name: max_distance_km
        description: >-
          The straight-line distance from the customer to the order's furthest seller, in
          kilometres. It is null if no distance is known.
        data_type: double
      - name: customer_order_number
        description: >-
          1 for a person's first order, 2 for their second, and so on. Canceled orders count too.
        data_type: integer
        constraints: [{type: not_null}]
      - name: months_since_first_order
        description: >-
          The number of calendar months from the person's first order to this one. It is 0 if both
          are in the same month.
        data_type: integer
      - name: payment_count
        description: The number of payments for the order. It is 0 if there is none.
        data_type: integer
      - name: review_count
        description: The number of reviews of the order. It is 0 if there is none.
        data_type: integer
      - name: approval_hours
        description: >-
          The hours from the purchase until the payment was approved, with fractions. It is null if
          the approval time is missing or comes before the purchase.
        data_type: double
      - name: handling_days
        description: >-
          The days from the purchase until the carrier took the order, with fractions. It is null if
          the carrier's time is missing or comes before the purchase.
        data_type: double
      - name: transit_days
        description: >-
          The days that the carrier took to deliver the order, with fractions. It is null if the
          order is not delivered, or if its times are missing or in the wrong order.
        data_type: double
      - name: days_late
        description: >-
          The number of days by which the delivery missed the promised day. It is 0 for an order
          that was on time, and null unless the order is delivered and has a delivery date.
        data_type: integer
      - name: is_overdue
        description: >-
          1 if the order is neither delivered nor canceled and its promised day has passed, and 0 if
          not. The day of the latest purchase in the data counts as today.
        data_type: integer
        constraints: [{type: not_null}]
      - name: product_value
        description: >-
          The price of all units in the order, without freight, in Brazilian reais. It is null for
          an order without items.
        data_type: decimal(18, 2)
      - name: freight_value
        description: >-
          The freight of all units in the order, in Brazilian reais. It is null for an order without
          items.
        data_type: decimal(18, 2)

  - name: fct_order_payments
    description: >-
      One row per payment of an order. An order can have several payments, of different types. The
      key is order_id with payment_sequential.
    config: {contract: {enforced: true}}
    columns:
      - name: order_id
        description: "{{ doc('order_id') }}"
        data_type: varchar
        constraints: [{type: not_null}]
      - name: payment_sequential
        description: The number of the payment within its order. The numbers can have gaps.
        data_type: integer
        constraints: [{type: not_null}]
        data_tests:
          - unique_within:
              name: unique_fct_order_payments_key
              arguments: {within: order_id}
      - name: payment_type
        description: >-
          How the customer paid, such as credit_card, boleto (a bank slip), voucher or debit_card.
        data_type: varchar
      - name: payment_installments
        description: The number of instalments in which the customer chose to pay.
        data_type: integer
      - name: payment_value
        description: >-
          The amount of the payment, with all its instalments together, in Brazilian reais.
        data_type: decimal(18, 2)
        constraints: [{type: not_null}]

  - name: fct_order_reviews
    description: >-
      One row per review of an order. An order can have several reviews, and a review can cover
      several orders. The key is review_id with order_id.
    config: {contract: {enforced: true}}
    columns:
      - name: review_id
        description: >-
          The id of the review. One review can cover several orders, so the id can repeat.
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests:
          - unique_within:
              name: unique_fct_order_reviews_key
              arguments: {within: order_id}
      - name: order_id
        description: "{{ doc('order_id') }}"
        data_type: varchar
        constraints: [{type: not_null}]
      - name: review_score
        description: The score that the customer gave, from 1 (worst) to 5 (best).
        data_type: integer
        constraints: [{type: not_null}]
      - name: review_comment_title
        description: The title of the review, as the customer wrote it.
        data_type: varchar
      - name: review_comment_message
        description: The text of the review, as the customer wrote it.
        data_type: varchar
      - name: review_creation_date
        description: The date on which the customer was asked for a review.
        data_type: timestamp
      - name: review_answer_timestamp
        description: The date and time at which the customer gave the review.
        data_type: timestamp

  - name: last_refresh
    description: One row, which says what data the marts were built from.
    config: {contract: {enforced: true}}
    columns:
      - name: loaded_at_utc
        description: The date and time at which the CSV files were loaded, in UTC.
        data_type: timestamp
        constraints: [{type: not_null}]
      - name: source_folder
        description: >-
          The folder or zip from which the CSV files were read. If there were several, it is the one
          with the most files.
        data_type: varchar
        constraints: [{type: not_null}]
      - name: latest_purchase_at
        description: The date and time of the latest purchase in the data.
        data_type: timestamp
      - name: is_sample
        description: 1 if the data is the invented sample, and 0 if it is real.
        data_type: integer

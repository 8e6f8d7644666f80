# The star. Each aggregate has a YAML file of its own, so that it is easy to delete.
# The links and lists that sources.yml declares are tested there, through input_problems.

models:
  - name: dim_customers
    description: One row per customer_id, which Olist issues anew for each order.
    config: {contract: {enforced: true}}
    columns:
      - name: customer_id
        description: The key. It is not a person; count customer_unique_id for people.
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: customer_unique_id
        description: The person, the same across their orders.
        data_type: varchar
        constraints: [{type: not_null}]
      - name: customer_zip_code_prefix
        description: "{{ doc('zip_code_prefix') }}"
        data_type: varchar
      - name: customer_city
        description: The city, as the source spells it.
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
        description: "{{ doc('coordinate') }}"
        data_type: double
      - name: customer_longitude
        description: "{{ doc('coordinate') }}"
        data_type: double
      - name: first_order_date
        description: The day of the person's first order, canceled or not; null if they have none.
        data_type: date
      - name: customer_state_name
        description: "{{ doc('state_name') }}"
        data_type: varchar

  - name: dim_sellers
    description: One row per seller.
    config: {contract: {enforced: true}}
    columns:
      - name: seller_id
        description: The key.
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: seller_zip_code_prefix
        description: "{{ doc('zip_code_prefix') }}"
        data_type: varchar
      - name: seller_city
        description: The city, as the source spells it.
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
        description: "{{ doc('coordinate') }}"
        data_type: double
      - name: seller_longitude
        description: "{{ doc('coordinate') }}"
        data_type: double
      - name: seller_state_name
        description: "{{ doc('state_name') }}"
        data_type: varchar

  - name: dim_products
    description: One row per product.
    config: {contract: {enforced: true}}
    columns:
      - name: product_id
        description: The key.
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: product_category_name
        description: The category in Portuguese, in lower case; null when the product has none.
        data_type: varchar
      - name: product_category
        description: The category in English, else in Portuguese; null when the product has none.
        data_type: varchar
      - name: category_label
        description: product_category, else 'unknown', in one spelling where only the case differs. Group by this one.
        data_type: varchar
        constraints: [{type: not_null}]
      - name: product_photos_qty
        description: The number of photos in the listing.
        data_type: integer
      - name: product_weight_g
        description: Weight in grams.
        data_type: integer
      - name: product_length_cm
        description: Length in centimetres.
        data_type: integer
      - name: product_height_cm
        description: Height in centimetres.
        data_type: integer
      - name: product_width_cm
        description: Width in centimetres.
        data_type: integer

  - name: dim_dates
    description: One row per day, without gaps, over the whole years of the purchases.
    config: {contract: {enforced: true}}
    columns:
      - name: order_date
        description: The key.
        data_type: date
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: year
        description: The calendar year.
        data_type: integer
      - name: quarter
        description: The quarter, 1 to 4.
        data_type: integer
      - name: month
        description: The month, 1 to 12.
        data_type: integer
      - name: iso_weekday
        description: 1 for Monday to 7 for Sunday.
        data_type: integer
      - name: year_month
        description: The month as 2018-03, which sorts in time order.
        data_type: varchar
      - name: is_weekend
        description: 1 on Saturday and Sunday, else 0.
        data_type: integer
      - name: month_name
        description: January to December. Sort it by month.
        data_type: varchar
      - name: weekday_name
        description: Monday to Sunday. Sort it by iso_weekday.
        data_type: varchar
      - name: week_start_date
        description: The Monday of the week.
        data_type: date

  - name: fct_order_items
    description: One row per unit sold, in orders of every status. order_id repeats.
    config: {contract: {enforced: true}}
    columns:
      - name: order_item_key
        description: The key, made of order_id, a hyphen and order_item_id.
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: order_id
        description: "{{ doc('order_id') }}"
        data_type: varchar
        constraints: [{type: not_null}]
      - name: order_item_id
        description: The unit's position in its order, from 1.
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
        description: The product. Joins to dim_products.
        data_type: varchar
        constraints: [{type: not_null}]
        data_tests:
          - relationships:
              name: items_find_their_product
              arguments: {to: "ref('dim_products')", field: product_id}
      - name: seller_id
        description: The seller. Joins to dim_sellers.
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
        description: The seller's deadline for handing the item to the carrier.
        data_type: timestamp
      - name: item_price
        description: The price of the unit, in reais.
        data_type: decimal(18, 2)
        constraints: [{type: not_null}]
      - name: freight_value
        description: The unit's share of the freight, in reais.
        data_type: decimal(18, 2)
        constraints: [{type: not_null}]
      - name: gross_item_value
        description: Price plus freight, in reais.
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
        description: The great circle from seller to customer; null if either has no coordinates.
        data_type: double
      - name: is_shipped_late
        description: 1 if the order reached the carrier after shipping_limit_date; null if either is missing.
        data_type: integer

  - name: fct_orders
    description: One row per order, with or without items.
    config: {contract: {enforced: true}}
    columns:
      - name: order_id
        description: The key.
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
        description: When the carrier took the order.
        data_type: timestamp
      - name: order_delivered_customer_date
        description: When the customer received the order.
        data_type: timestamp
      - name: order_estimated_delivery_date
        description: The delivery day promised at purchase.
        data_type: timestamp
      - name: item_count
        description: The number of units; 0 for an order without items.
        data_type: integer
        constraints: [{type: not_null}]
      - name: gross_order_value
        description: Price plus freight of all units, in reais. Null without items, so averages skip it.
        data_type: decimal(18, 2)
      - name: payment_value
        description: All payments, in reais; null if there is none. It can differ from the gross value.
        data_type: decimal(18, 2)
      - name: delivery_days
        description: Calendar days from purchase to delivery; null unless delivered with a date.
        data_type: integer
      - name: delivery_status
        description: late (after the promised day), on_time, unknown (delivered, no date) or not_delivered.
        data_type: varchar
        constraints:
          - type: not_null
          - type: check
            expression: delivery_status in ('late', 'on_time', 'unknown', 'not_delivered')
      - name: review_score
        description: The score, 1 to 5, of the latest review; null if there is none.
        data_type: integer
      - name: max_distance_km
        description: The longest known distance from one of its sellers to the customer.
        data_type: double
      - name: customer_order_number
        description: 1 for the person's first order, by purchase time and then order_id.
        data_type: integer
        constraints: [{type: not_null}]
      - name: months_since_first_order
        description: Calendar months since the person's first order; 0 in that same month.
        data_type: integer
      - name: payment_count
        description: The number of payments; 0 if there is none.
        data_type: integer
      - name: review_count
        description: The number of reviews; 0 if there is none.
        data_type: integer
      - name: approval_hours
        description: Hours from purchase to approval; null if that is missing or earlier.
        data_type: double
      - name: handling_days
        description: Days from purchase to the carrier, with fractions; null if that is missing or earlier.
        data_type: double
      - name: transit_days
        description: Days from the carrier to the customer, for delivered orders; null if an end is missing or they are reversed.
        data_type: double
      - name: days_late
        description: Delivery day minus estimated day when late, 0 when on time, else null.
        data_type: integer
      - name: is_overdue
        description: 1 if the order is open, and was promised before the day of the latest purchase in the data.
        data_type: integer
        constraints: [{type: not_null}]
      - name: product_value
        description: The price of all units without freight, in reais; null without items.
        data_type: decimal(18, 2)
      - name: freight_value
        description: The freight of all units, in reais; null without items.
        data_type: decimal(18, 2)

  - name: fct_order_payments
    description: One row per order_id and payment_sequential. An order can mix payment types.
    config: {contract: {enforced: true}}
    columns:
      - name: order_id
        description: "{{ doc('order_id') }}"
        data_type: varchar
        constraints: [{type: not_null}]
      - name: payment_sequential
        description: The payment's position in its order.
        data_type: integer
        constraints: [{type: not_null}]
        data_tests:
          - unique_within:
              name: unique_fct_order_payments_key
              arguments: {within: order_id}
      - name: payment_type
        description: Such as credit_card, boleto, voucher or debit_card.
        data_type: varchar
      - name: payment_installments
        description: The number of instalments that the customer chose.
        data_type: integer
      - name: payment_value
        description: The whole payment, all instalments together, in reais.
        data_type: decimal(18, 2)
        constraints: [{type: not_null}]

  - name: fct_order_reviews
    description: One row per review_id and order_id. Either id alone can repeat.
    config: {contract: {enforced: true}}
    columns:
      - name: review_id
        description: The review, which can cover several orders.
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
        description: 1 (worst) to 5 (best).
        data_type: integer
        constraints: [{type: not_null}]
      - name: review_comment_title
        description: The title, as written.
        data_type: varchar
      - name: review_comment_message
        description: The message, as written.
        data_type: varchar
      - name: review_creation_date
        description: When the survey was sent.
        data_type: timestamp
      - name: review_answer_timestamp
        description: When the customer answered.
        data_type: timestamp

  - name: last_refresh
    description: One row, which tells what data the marts were built from.
    config: {contract: {enforced: true}}
    columns:
      - name: loaded_at_utc
        description: When the files were loaded, in UTC.
        data_type: timestamp
        constraints: [{type: not_null}]
      - name: source_folder
        description: The folder or zip that the files, or most of them, were read from.
        data_type: varchar
        constraints: [{type: not_null}]
      - name: latest_purchase_at
        description: The time of the latest purchase in the data.
        data_type: timestamp
      - name: is_sample
        description: 1 if the data is the invented sample, else 0.
        data_type: integer

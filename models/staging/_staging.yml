# Keys and values are tested through input_problems, by the rules of sources.yml.

models:
  - name: stg_category_translation
    description: One row per translated category, whose Portuguese name is in lower case.
  - name: stg_customers
    description: One row per customer_id, with a five-digit zip prefix and an upper-case state.
  - name: stg_geolocation
    description: One row per point in the geolocation file, including repeated points and points outside Brazil.
  - name: stg_order_items
    description: One row per unit sold, with its price and freight in reais.
  - name: stg_order_payments
    description: One row per payment of an order.
  - name: stg_order_reviews
    description: One row per review and order. Titles and messages are as written.
  - name: stg_orders
    description: One row per order. It defines order_date, and what each status means, for every mart.
  - name: stg_products
    description: One row per product.
  - name: stg_sellers
    description: One row per seller, with a five-digit zip prefix and an upper-case state.

# The one list of the input files and their columns. The loader, staging and input_problems read it.
# docs/developing.md explains each meta entry. ingest.py reads this as plain YAML: keep Jinja to
# descriptions and queries.

sources:
  - name: olist_load
    description: What the loader recorded about the files that are in the raw schema.
    schema: raw_meta
    tables:
      - name: loaded_files
        description: >
          One row per raw table: its file and folder, rows, bytes, the time of the load, the
          --date-order and --accept that were given, and whether the data is the invented sample.

  - name: olist_raw
    description: Olist's CSVs. Every column is VARCHAR and every value is as written.
    schema: raw
    config:
      loaded_at_query: >
        select max(loaded_at_utc) from raw_meta.loaded_files
        where table_name = '{{ this.identifier }}'
      freshness:
        warn_after: {count: 7, period: day}

    tables:
      - name: customers
        description: One row per customer_id.
        config:
          meta: {file: olist_customers_dataset.csv, on_kaggle: true, key: [customer_id]}
        columns:
          - name: customer_id
            description: The customer of one order. Olist issues a new id for each order.
            config: {meta: {kind: id, required: true}}
          - name: customer_unique_id
            description: The person, the same across their orders.
            config: {meta: {kind: id, required: true}}
          - name: customer_zip_code_prefix
            description: The first five digits of the postal code.
            config: {meta: {kind: zip}}
          - name: customer_city
            description: The city.
            config: {meta: {kind: text}}
          - name: customer_state
            description: The state's two-letter code.
            config: {meta: {kind: state, required: true}}

      - name: geolocation
        description: One row per observed point. Zip prefixes and whole rows repeat.
        config:
          meta: {file: olist_geolocation_dataset.csv, on_kaggle: true}
        columns:
          - name: geolocation_zip_code_prefix
            description: The first five digits of the postal code.
            config: {meta: {kind: zip, required: true}}
          - name: geolocation_lat
            description: The latitude, in degrees.
            config: {meta: {kind: coordinate, required: true}}
          - name: geolocation_lng
            description: The longitude, in degrees.
            config: {meta: {kind: coordinate, required: true}}
          - name: geolocation_city
            description: The city, in many spellings.
            config: {meta: {kind: text}}
          - name: geolocation_state
            description: The state's two-letter code.
            config: {meta: {kind: text}}

      - name: order_items
        description: One row per unit sold.
        config:
          meta: {file: olist_order_items_dataset.csv, on_kaggle: true, key: [order_id, order_item_id]}
        columns:
          - name: order_id
            description: The order.
            config: {meta: {kind: id, required: true, found_in: orders}}
          - name: order_item_id
            description: The unit's position in its order, from 1.
            config: {meta: {kind: integer, required: true}}
          - name: product_id
            description: The product.
            config: {meta: {kind: id, required: true, found_in: products}}
          - name: seller_id
            description: The seller.
            config: {meta: {kind: id, required: true, found_in: sellers}}
          - name: shipping_limit_date
            description: The seller's deadline for handing the item to the carrier.
            config: {meta: {kind: timestamp}}
          - name: price
            description: The price of the unit, in reais.
            config: {meta: {kind: money, required: true}}
          - name: freight_value
            description: The unit's share of the freight, in reais.
            config: {meta: {kind: money, required: true}}

      - name: order_payments
        description: One row per payment of an order.
        config:
          meta: {file: olist_order_payments_dataset.csv, on_kaggle: true, key: [order_id, payment_sequential]}
        columns:
          - name: order_id
            description: The order.
            config: {meta: {kind: id, required: true, found_in: orders}}
          - name: payment_sequential
            description: The payment's position in its order. There can be gaps.
            config: {meta: {kind: integer, required: true}}
          - name: payment_type
            description: Such as credit_card, boleto or voucher.
            config: {meta: {kind: keyword, required: true}}
          - name: payment_installments
            description: The number of instalments.
            config: {meta: {kind: integer}}
          - name: payment_value
            description: The whole payment, in reais.
            config: {meta: {kind: money, required: true}}

      - name: order_reviews
        description: One row per review and order.
        config:
          meta: {file: olist_order_reviews_dataset.csv, on_kaggle: true, key: [review_id, order_id]}
        columns:
          - name: review_id
            description: The review, which can cover several orders.
            config: {meta: {kind: id, required: true}}
          - name: order_id
            description: The order.
            config: {meta: {kind: id, required: true, found_in: orders}}
          - name: review_score
            description: 1 (worst) to 5 (best).
            config: {meta: {kind: score, required: true}}
          - name: review_comment_title
            description: The customer's title.
            config: {meta: {kind: comment}}
          - name: review_comment_message
            description: The customer's message.
            config: {meta: {kind: comment}}
          - name: review_creation_date
            description: When the survey was sent.
            config: {meta: {kind: timestamp}}
          - name: review_answer_timestamp
            description: When the customer answered.
            config: {meta: {kind: timestamp}}

      - name: orders
        description: One row per order.
        config:
          meta: {file: olist_orders_dataset.csv, on_kaggle: true, key: [order_id]}
        columns:
          - name: order_id
            description: The order.
            config: {meta: {kind: id, required: true}}
          - name: customer_id
            description: The customer of this order.
            config: {meta: {kind: id, required: true, found_in: customers}}
          - name: order_status
            description: One of order_statuses in dbt_project.yml.
            config: {meta: {kind: status, required: true}}
          - name: order_purchase_timestamp
            description: When the order was placed.
            config: {meta: {kind: timestamp, required: true}}
          - name: order_approved_at
            description: When the payment was approved.
            config: {meta: {kind: timestamp}}
          - name: order_delivered_carrier_date
            description: When the carrier took the order.
            config: {meta: {kind: timestamp}}
          - name: order_delivered_customer_date
            description: When the customer received the order.
            config: {meta: {kind: timestamp}}
          - name: order_estimated_delivery_date
            description: The delivery day promised at purchase.
            config: {meta: {kind: timestamp, required: true}}

      - name: products
        description: One row per product.
        config:
          meta: {file: olist_products_dataset.csv, on_kaggle: true, key: [product_id]}
        columns:
          - name: product_id
            description: The product.
            config: {meta: {kind: id, required: true}}
          - name: product_category_name
            description: The category, in Portuguese.
            config: {meta: {kind: keyword}}
          - name: product_photos_qty
            description: The number of photos in the listing.
            config: {meta: {kind: integer}}
          - name: product_weight_g
            description: Weight in grams.
            config: {meta: {kind: integer}}
          - name: product_length_cm
            description: Length in centimetres.
            config: {meta: {kind: integer}}
          - name: product_height_cm
            description: Height in centimetres.
            config: {meta: {kind: integer}}
          - name: product_width_cm
            description: Width in centimetres.
            config: {meta: {kind: integer}}

      - name: sellers
        description: One row per seller.
        config:
          meta: {file: olist_sellers_dataset.csv, on_kaggle: true, key: [seller_id]}
        columns:
          - name: seller_id
            description: The seller.
            config: {meta: {kind: id, required: true}}
          - name: seller_zip_code_prefix
            description: The first five digits of the postal code.
            config: {meta: {kind: zip}}
          - name: seller_city
            description: The city.
            config: {meta: {kind: text}}
          - name: seller_state
            description: The state's two-letter code.
            config: {meta: {kind: state, required: true}}

      - name: product_category_translation
        description: One row per translated category.
        config:
          meta: {file: product_category_name_translation.csv, on_kaggle: true, key: [product_category_name]}
        columns:
          - name: product_category_name
            description: The category, in Portuguese.
            config: {meta: {kind: keyword, required: true}}
          - name: product_category_name_english
            description: The category, in English.
            config: {meta: {kind: text, required: true}}

exposures:
  - name: example_dashboard
    label: Example dashboard
    description: The Streamlit page in examples/dashboard.py.
    type: dashboard
    owner:
      name: Project maintainers
    depends_on:
      - ref('agg_monthly_sales')
      - ref('agg_seller_sales')
      - ref('dim_customers')
      - ref('dim_products')
      - ref('dim_sellers')
      - ref('fct_order_items')
      - ref('fct_order_payments')
      - ref('fct_orders')
      - ref('last_refresh')

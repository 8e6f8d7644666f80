-- The zip prefixes of customers and sellers have a point in Brazil.

with measures as (
    select
        if(customer_state = 'DF', 'customers_in_df', 'other_customers') as measure,
        customer_id as example,
        (customer_latitude is null)::integer as found,
        1 as total,
    from {{ ref('dim_customers') }}

    union all

    select
        'sellers' as measure,
        seller_id as example,
        (seller_latitude is null)::integer as found,
        1 as total,
    from {{ ref('dim_sellers') }}
)

{{ beyond_limits('measures') }}

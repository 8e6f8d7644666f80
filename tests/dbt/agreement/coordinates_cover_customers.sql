-- The zip prefixes of customers and sellers have a point in Brazil.

with measures as (
    select
        if(customer_state = 'DF', 'customers_in_df', 'other_customers') as measure,
        count_if(customer_latitude is null) as found,
        count(*) as total,
    from {{ ref('dim_customers') }}
    group by measure

    union all

    select
        'sellers' as measure,
        count_if(seller_latitude is null) as found,
        count(*) as total,
    from {{ ref('dim_sellers') }}
)

{{ beyond_limits('measures') }}

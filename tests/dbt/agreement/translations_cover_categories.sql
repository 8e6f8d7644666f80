-- Products have a category, and categories a translation.

with products as (
    select *, from {{ ref('dim_products') }}
),

translations as (
    select *, from {{ ref('stg_category_translation') }}
),

categories as (
    select distinct product_category_name, from products
    where product_category_name is not null
),

measures as (
    select
        'categories' as measure,
        categories.product_category_name as example,
        (translations.product_category_name is null)::integer as found,
        1 as total,
    from categories
    left join translations on categories.product_category_name = translations.product_category_name

    union all

    select
        'products' as measure,
        product_id as example,
        (product_category_name is null)::integer as found,
        1 as total,
    from products
)

{{ beyond_limits('measures') }}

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
        count_if(translations.product_category_name is null) as found,
        count(*) as total,
    from categories
    left join translations on categories.product_category_name = translations.product_category_name

    union all

    select
        'products' as measure,
        count_if(product_category_name is null) as found,
        count(*) as total,
    from products
)

{{ beyond_limits('measures') }}

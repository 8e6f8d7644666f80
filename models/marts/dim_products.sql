with products as (
    select *, from {{ ref('stg_products') }}
),

translations as (
    select *, from {{ ref('stg_category_translation') }}
),

translated as (
    select
        products.*,
        coalesce(
            translations.product_category_name_english, products.product_category_name
        ) as product_category,
        coalesce(product_category, 'unknown') as spelling,
    from products
    left join translations on products.product_category_name = translations.product_category_name
),

-- Power BI takes Home_Garden and home_garden for one value. The spelling in lower case sorts last.
labels as (
    select
        lower(spelling) as lower_spelling,
        max(spelling) as category_label,
    from translated
    group by lower_spelling
)

select
    translated.product_id,
    translated.product_category_name,
    translated.product_category,
    labels.category_label,
    translated.product_photos_qty,
    translated.product_weight_g,
    translated.product_length_cm,
    translated.product_height_cm,
    translated.product_width_cm,
from translated
inner join labels on lower(translated.spelling) = labels.lower_spelling

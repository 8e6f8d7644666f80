-- The invented data, as one relation per raw table. Every draw is a hash of the seed, a row's
-- number and a label, so it does not depend on threads. Rare traits come at fixed intervals, so
-- that even a small sample has them.

-- Column names are unique across this script, so they are not qualified.
-- sqlfluff:exclude_rules:AL05,AM04,RF02,RF04,ST06,ST07

create macro draw(n, label) as
hash(hash(n) // 2 + hash(label || getvariable('seed')) // 2) % 1000000007 / 1000000007;

create macro pick(n, label, size) as floor(draw(n, label) * size)::bigint;

-- Low numbers come up far more often, as best sellers and large cities do.
create macro pick_popular(n, label, size) as floor(pow(draw(n, label), 2) * size)::bigint;

create macro one_of(n, label, choices) as choices[1 + pick_popular(n, label, len(choices))];

create macro id(n, label) as md5(concat(label, '-', getvariable('seed'), '-', n));

create macro scaled(public_size) as greatest(ceil(public_size * getvariable('scale')), 20)::bigint;

create macro seconds(n, label, days) as to_seconds(pick(n, label, days * 86400));

-- Five-digit prefixes run out, so above the public size each prefix gets more points.
create macro place_count() as least(scaled(19000), 19000);

create macro point_count() as greatest(scaled(1000000), 1000);

create macro place(n) as one_of(n, 'place', [
    ('sao paulo', 'SP', -23.55, -46.63),
    ('rio de janeiro', 'RJ', -22.91, -43.2),
    ('belo horizonte', 'MG', -19.92, -43.94),
    ('porto alegre', 'RS', -30.03, -51.23),
    ('curitiba', 'PR', -25.43, -49.27),
    ('florianópolis', 'SC', -27.6, -48.55),
    ('salvador', 'BA', -12.97, -38.5),
    ('brasília', 'DF', -15.79, -47.88),
    ('santa bárbara d''oeste', 'SP', -22.75, -47.41),
    ('goiânia', 'GO', -16.68, -49.25),
    ('recife', 'PE', -8.05, -34.9),
    ('fortaleza', 'CE', -3.73, -38.53),
    ('belém', 'PA', -1.46, -48.49),
    ('manaus', 'AM', -3.12, -60.02),
    ('boa vista', 'RR', 2.82, -60.67)
]);

create macro zip_prefix(n) as lpad((1000 + n * (98000 // place_count()))::varchar, 5, '0');

create view geolocation as
with points as (
    select
        -- Over a quarter of the rows repeat the point before them.
        range - (range > 0 and draw(range, 'repeat') < 0.35)::integer as point,
        -- The last prefix has no point.
        floor(point / point_count() * (place_count() - 1))::bigint as zip,
        place(zip) as place,
        point % 997 = 7 as is_stray,
    from range(point_count())
)

select
    zip_prefix(zip) as geolocation_zip_code_prefix,
    if(is_stray, 41, place[3]) + draw(zip, 'lat') / 3 + draw(point, 'north') / 50
        as geolocation_lat,
    if(is_stray, -8, place[4]) - draw(zip, 'lng') / 3 + draw(point, 'east') / 50
        as geolocation_lng,
    place[1] as geolocation_city,
    place[2] as geolocation_state,
from points;

create view product_category_translation (product_category_name, product_category_name_english) as
values
('casa_jardim', 'home_garden'),
('cuidados_pessoais', 'personal_care'),
('esportes', 'sports'),
('moveis', 'furniture'),
('informatica', 'computing'),
('cozinha', 'kitchen'),
('relogios', 'watches'),
('jogos', 'games'),
('livros', 'books'),
('animais', 'pets');

create view products as
select
    id(range, 'product') as product_id,
    if(range % 50 = 3, null, one_of(range, 'category', [
        'casa_jardim', 'cuidados_pessoais', 'esportes', 'moveis', 'informatica', 'cozinha',
        'sem_traducao', 'relogios', 'jogos', 'livros', 'animais'
    ])) as product_category_name,
    if(range % 50 = 3, null, 10 + pick(range, 'name', 55)) as product_name_lenght,
    if(range % 50 = 3, null, 20 + pick_popular(range, 'text', 3000)) as product_description_lenght,
    if(range % 50 = 3, null, 1 + pick_popular(range, 'photos', 6)) as product_photos_qty,
    if(range % 9000 = 5, null, 50 + 25 * pick_popular(range, 'weight', 400)) as product_weight_g,
    10 + pick_popular(range, 'length', 90) as product_length_cm,
    2 + pick_popular(range, 'height', 60) as product_height_cm,
    8 + pick_popular(range, 'width', 60) as product_width_cm,
from range(scaled(32951));

create macro seller_zip(n) as if(n = 9, place_count() - 1, pick(n, 'seller zip', place_count()));

create view sellers as
select
    id(range, 'seller') as seller_id,
    zip_prefix(seller_zip(range)) as seller_zip_code_prefix,
    place(seller_zip(range))[1] as seller_city,
    place(seller_zip(range))[2] as seller_state,
from range(scaled(3095));

create table purchases as
select
    range as n,
    id(n, 'order') as order_id,
    id(n, 'customer') as customer_id,
    if(n % 30 = 29, pick(n, 'returning', n), n) as person,
    case n % 200
        when 11 then 'canceled'
        when 12 then 'unavailable'
        when 13 then 'shipped'
        when 14 then 'shipped'
        when 15 then one_of(n, 'status', ['invoiced', 'processing', 'created', 'approved'])
        else 'delivered'
    end as order_status,
    -- Sales grow over the two years.
    timestamp '2016-10-01' + to_seconds(floor(sqrt(draw(n, 'time')) * 700 * 86400)) as purchased_at,
    case
        when order_status in ('unavailable', 'created') or n % 800 = 211 then 0
        when draw(n, 'basket') < 0.91 then 1
        else 2 + pick_popular(n, 'units', 3)
    end as units,
    pick(person, 'customer zip', place_count()) as zip,
    -- The further north, the slower.
    2 + pick_popular(n, 'transit', 34 + place(zip)[3] / 2) as transit_days,
    12 + pick(n, 'promise', 30) as promised_days,
from range(scaled(99441));

create view customers as
select
    customer_id,
    id(person, 'person') as customer_unique_id,
    zip_prefix(zip) as customer_zip_code_prefix,
    place(zip)[1] as customer_city,
    place(zip)[2] as customer_state,
from purchases;

create view orders as
select
    order_id,
    customer_id,
    order_status,
    purchased_at as order_purchase_timestamp,
    if(n % 600 = 11, null, purchased_at + seconds(n, 'approval', 1)) as order_approved_at,
    case
        when order_status in ('delivered', 'shipped') then purchased_at + seconds(n, 'carrier', 2)
    end as order_delivered_carrier_date,
    case
        when (order_status = 'delivered' and n % 9000 != 20) or n % 9000 = 11
            then purchased_at + to_days(transit_days) + seconds(n, 'door', 1)
    end as order_delivered_customer_date,
    date_trunc('day', purchased_at) + to_days(promised_days) as order_estimated_delivery_date,
from purchases;

create table units_sold as
select
    n,
    order_id,
    order_item_id,
    pick_popular(n * 8 + order_item_id // 3, 'product', scaled(32951)) as product,
    id(product, 'product') as product_id,
    id(pick_popular(product, 'seller', scaled(3095)), 'seller') as seller_id,
    purchased_at + interval 6 day as shipping_limit_date,
    ((500 + pick_popular(product, 'price', 35000)) * 0.01)::decimal(18, 2) as price,
    ((700 + pick_popular(n + product, 'freight', 4000)) * 0.01)::decimal(18, 2) as freight_value,
from purchases
inner join range(1, 5) as positions (order_item_id) on order_item_id <= units
order by order_id, order_item_id;

create view order_items as select * exclude (n, product), from units_sold;

create view order_payments as
with totals as (
    select
        n,
        order_id,
        coalesce(sum(price + freight_value), 49.9) as total,
        if(n % 25 = 4, 2, 1) as parts,
    from purchases
    left join units_sold using (n, order_id)
    where n % 50000 != 30
    group by n, order_id
)

select
    order_id,
    payment_sequential,
    if(
        payment_sequential > 1,
        'voucher',
        one_of(n, 'pay', ['credit_card', 'credit_card', 'credit_card', 'boleto', 'debit_card'])
    ) as payment_type,
    if(payment_type = 'credit_card', 1 + pick_popular(n, 'instalments', 10), 1)
        as payment_installments,
    -- A few customers pay interest on top of their items.
    if(payment_sequential > 1, 10, total - 10 * (parts - 1) + if(n % 300 = 8, 3.21, 0))
        as payment_value,
from totals
inner join range(1, 3) as positions (payment_sequential) on payment_sequential <= parts
order by n, payment_sequential;

create view order_reviews as
with reviews as (
    select
        *,
        n * 2 + repetition as review,
    from purchases
    inner join range(2) as repetitions (repetition) on repetition = 0 or n % 150 = 6
    where n % 130 != 40
)

select
    -- Now and then one review covers two orders.
    id(if(n % 120 = 51, review - 2, review), 'review') as review_id,
    order_id,
    if(
        transit_days > promised_days or order_status != 'delivered',
        1 + pick_popular(review, 'score', 5),
        5 - pick_popular(review, 'score', 1 + 4 * draw(review, 'mood'))
    ) as review_score,
    case
        when draw(review, 'titled') < 0.12
            then one_of(review, 'title', ['Recomendo', 'Ótimo ', 'Não gostei'])
    end as review_comment_title,
    case when draw(review, 'commented') < 0.41 then concat(
        one_of(review, 'opening', ['Bem embalado', 'A caixa veio amassada', 'Dizia "novo"; não é']),
        one_of(review, 'break', [', ', '. ', chr(10), chr(13) || chr(10)]),
        'esperei ', transit_days, ' dias e ',
        one_of(review, 'closing', ['compraria de novo', 'ninguém respondeu', 'valeu o preço 👍']),
        ' (protocolo ', pick(review, 'ticket', 100000), ')'
    ) end as review_comment_message,
    date_trunc('day', purchased_at) + to_days(transit_days + 1) as review_creation_date,
    if(n % 2400 = 6 and repetition = 1, null, review_creation_date + seconds(review, 'answer', 4))
        as review_answer_timestamp,
from reviews
order by review;

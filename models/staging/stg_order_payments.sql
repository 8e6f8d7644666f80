with payments as (
    {{ typed_source(source('olist_raw', 'order_payments')) }}
)

select
    order_id,
    payment_sequential,
    payment_type,
    payment_installments,
    payment_value,
from payments

{#- The rows of `items` that are not the first of their order, and lack the number before theirs. -#}

{% macro items_after_a_gap(items) %}
    select later.*
    from {{ items }} as later
    anti join {{ items }} as earlier
        on later.order_id = earlier.order_id and later.order_item_id = earlier.order_item_id + 1
    where later.order_item_id != 1 and later.order_id is not null
{% endmacro %}

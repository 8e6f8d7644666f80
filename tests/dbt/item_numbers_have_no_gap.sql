select order_item_key, from ({{ items_after_a_gap(ref('fct_order_items')) }})

openapi: 3.0.3
info:
  title: Rushcart API
  version: '1'
paths:
  /api/v1/account/erase/:
    post:
      operationId: account_erase_create
      description: Erase the account, with the same proof. Its tokens end, so a repeat
        answers 401.
      tags:
      - account
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Erased'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/account/export/:
    get:
      operationId: account_export_retrieve
      description: The customer's data. They must have signed in or reauthenticated
        within five minutes.
      tags:
      - account
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {}
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/address/:
    get:
      operationId: address_retrieve
      description: The customer's saved address. An order has it only if you send
        it with the order.
      tags:
      - address
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Address'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    put:
      operationId: address_update
      tags:
      - address
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AddressRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Address'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: address_destroy
      tags:
      - address
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/branding/:
    get:
      operationId: branding_retrieve
      description: What a front end shows around every page. It may be a second old.
      tags:
      - branding
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Branding'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/brands/:
    get:
      operationId: brands_list
      description: Brands that have a published product, the most liked first.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - brands
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedBrandList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/cart/:
    get:
      operationId: cart_retrieve
      description: The cart at today's prices. A line that went bad has an error code
        in `problem`.
      tags:
      - cart
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cart'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/cart/checkout/:
    post:
      operationId: cart_checkout_create
      description: Order what is in the cart, and empty it.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      tags:
      - cart
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CartCheckoutRequest'
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/cart/lines/{variant}/:
    put:
      operationId: cart_lines_update
      description: Set a line's quantity. Stock is checked but not held.
      parameters:
      - in: path
        name: variant
        schema:
          type: integer
        required: true
      tags:
      - cart
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/QuantityRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cart'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: cart_lines_destroy
      parameters:
      - in: path
        name: variant
        schema:
          type: integer
        required: true
      tags:
      - cart
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cart'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/collections/:
    get:
      operationId: collections_list
      description: The published collections. `products/?collection={slug}` lists
        the products of one.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - collections
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedCollectionList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/collections/{slug}/:
    get:
      operationId: collections_retrieve
      parameters:
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - collections
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Collection'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/coupons/:
    get:
      operationId: coupons_list
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - coupons
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedOwnCouponList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/coupons/{code}/claim/:
    post:
      operationId: coupons_claim_create
      description: First come, first served, and one a customer. A single-use code
        is only checked.
      parameters:
      - in: path
        name: code
        schema:
          type: string
        required: true
      tags:
      - coupons
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OwnCoupon'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/drops/:
    get:
      operationId: drops_list
      description: Those that have been announced, the newest first.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: slug
        schema:
          type: string
          minLength: 1
          maxLength: 200
      tags:
      - drops
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedDropList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/drops/{id}/:
    get:
      operationId: drops_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - drops
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Drop'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/early-access/{product}/:
    post:
      operationId: early_access_create
      description: Get early access with its code. A wrong one is `forbidden`, and
        guesses are limited.
      parameters:
      - in: path
        name: product
        schema:
          type: integer
        required: true
      tags:
      - early-access
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EarlyAccessCodeRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EarlyAccess'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/entries/:
    get:
      operationId: entries_list
      description: Your raffle entries, the newest first.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - entries
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedOwnEntryList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/guests/:
    post:
      operationId: guests_create
      description: Become a guest, who can fill a cart and order with an `email`.
      tags:
      - guests
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Guest'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/likes/:
    get:
      operationId: likes_list
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - likes
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedLikeList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/likes/{target}/{id}/:
    put:
      operationId: likes_update
      description: Either may be repeated.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: target
        schema:
          type: string
          enum:
          - brand
          - product
        required: true
      tags:
      - likes
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Liked'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: likes_destroy
      description: Either may be repeated.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: target
        schema:
          type: string
          enum:
          - brand
          - product
        required: true
      tags:
      - likes
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Liked'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/:
    get:
      operationId: orders_list
      description: A retry is answered even when its sender is over the request rate.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - orders
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedOrderList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: orders_create
      description: Place an order, holding its stock until `expires_at`.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      tags:
      - orders
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/OrderToPlaceRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/{id}/:
    get:
      operationId: orders_retrieve
      description: Besides its customer's token, the key of the order's private link
        is a bearer token here.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - orders
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: orders_partial_update
      description: Change the address, until packing. Only an unpaid order is priced
        again.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - orders
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedOrderAddressRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/{id}/cancel/:
    post:
      operationId: orders_cancel_create
      description: Cancel, refunding a paid order.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - orders
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/{id}/invoices/:
    get:
      operationId: orders_invoices_list
      description: An order's invoice and credit notes, the oldest first. Each follows
        its money by seconds.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - orders
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedInvoiceList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/{id}/invoices/{number}/pdf/:
    get:
      operationId: orders_invoices_pdf_retrieve
      description: Besides its customer's token, the key of the order's private link
        is a bearer token here.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: number
        schema:
          type: string
        required: true
      tags:
      - orders
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/pdf:
              schema:
                type: string
                format: binary
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/{id}/pay/:
    post:
      operationId: orders_pay_create
      description: Pay. After a 202, send the buyer to any `redirect_url`, and poll
        the order.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - orders
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PayRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/{id}/returns/:
    get:
      operationId: orders_returns_list
      description: Besides its customer's token, the key of the order's private link
        is a bearer token here.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - orders
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedReturnList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: orders_returns_create
      description: Ask to return shipped units, for a refund or for another variant.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - orders
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewReturnRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Return'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Return'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/{id}/returns/quote/:
    post:
      operationId: orders_returns_quote_create
      description: What this return would refund. Asks for nothing.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - orders
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReturnToQuoteRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReturnQuote'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/{id}/withdrawal/:
    post:
      operationId: orders_withdrawal_create
      description: Cancels unshipped units. Shipped ones become a return that cannot
        be rejected.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - orders
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewWithdrawalRequest'
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Withdrawal'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Withdrawal'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/{id}/withdrawals/:
    get:
      operationId: orders_withdrawals_list
      description: Besides its customer's token, the key of the order's private link
        is a bearer token here.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - orders
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedWithdrawalList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/{id}/withdrawals/{withdrawal}/confirm/:
    post:
      operationId: orders_withdrawals_confirm_create
      description: One that was sent with no sign-in is yours, so it need not wait.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: withdrawal
        schema:
          type: integer
        required: true
      tags:
      - orders
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Withdrawal'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/{id}/withdrawals/{withdrawal}/take-back/:
    post:
      operationId: orders_withdrawals_take_back_create
      description: One that was sent with no sign-in is not yours.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: withdrawal
        schema:
          type: integer
        required: true
      tags:
      - orders
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Withdrawal'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/delivery/:
    post:
      operationId: orders_delivery_create
      description: What this order needs, and the methods that can take it to its
        address, with prices.
      tags:
      - orders
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewOrderRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Delivery'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/quote/:
    post:
      operationId: orders_quote_create
      description: What this order would cost. Holds nothing.
      tags:
      - orders
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewOrderRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Quote'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/pages/:
    get:
      operationId: pages_list
      description: The published pages.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - pages
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedPageList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/pages/{slug}/:
    get:
      operationId: pages_retrieve
      parameters:
      - in: path
        name: slug
        schema:
          type: string
        required: true
      tags:
      - pages
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/payment-methods/:
    get:
      operationId: payment_methods_list
      description: The shop's gateways. The first is the default.
      tags:
      - payment-methods
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaymentMethods'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/products/:
    get:
      operationId: products_list
      description: Published products. `available` and `like_count` may be up to 2
        s old.
      parameters:
      - in: query
        name: brand
        schema:
          type: string
          maxLength: 255
        description: A name or an id.
      - in: query
        name: category
        schema:
          type: string
          maxLength: 255
      - in: query
        name: collection
        schema:
          type: string
          maxLength: 200
        description: A slug. Without `ordering`, in the collection's order.
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - in: query
        name: handle
        schema:
          type: string
          maxLength: 255
      - in: query
        name: ordering
        schema:
          enum:
          - -created_at
          - price
          - -price
          - -like_count
          type: string
          minLength: 1
        description: |-
          * `-created_at` - -created_at
          * `price` - price
          * `-price` - -price
          * `-like_count` - -like_count
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: search
        schema:
          type: string
          maxLength: 200
        description: Every word must be in the title, description, brand, tags or
          a SKU.
      - in: query
        name: tag
        schema:
          type: string
          maxLength: 255
        description: A whole tag, in any letter case. With commas, all of several.
      tags:
      - products
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedProductList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/products/{id}/:
    get:
      operationId: products_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - products
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Product'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/proof-of-work/{action}/:
    get:
      operationId: proof_of_work_retrieve
      description: A new challenge for `join`, `enter` or `signup`. 404 if that action
        needs none.
      parameters:
      - in: path
        name: action
        schema:
          type: string
        required: true
      tags:
      - proof-of-work
      security:
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Challenge'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/raffles/:
    get:
      operationId: raffles_list
      description: The newest first.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: product
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      tags:
      - raffles
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRaffleList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/raffles/{id}/:
    get:
      operationId: raffles_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - raffles
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Raffle'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/raffles/{id}/entry/:
    get:
      operationId: raffles_entry_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - raffles
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RaffleEntry'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    put:
      operationId: raffles_entry_update
      description: Enter for one unit. Entering again replaces the details, and keeps
        the ticket.
      parameters:
      - in: header
        name: Proof-Of-Work
        schema:
          type: string
        description: A solved challenge, if the shop asks for proof of work here.
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - raffles
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EnterRaffleRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RaffleEntry'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: raffles_entry_destroy
      description: Withdraw, while entries are open.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - raffles
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/raffles/{id}/tickets/:
    get:
      operationId: raffles_tickets_list
      description: Every ticket of the draw, the best first. Before the draw it answers
        `wrong_state`.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - raffles
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedTicketList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/reminders/:
    get:
      operationId: reminders_list
      description: Yours, the newest first. Each goes once its mail is sent.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - reminders
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedReminderList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/reminders/{product}/:
    get:
      operationId: reminders_retrieve
      parameters:
      - in: path
        name: product
        schema:
          type: integer
        required: true
      tags:
      - reminders
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Reminder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    put:
      operationId: reminders_update
      description: Any product of a drop leads to the drop's one reminder. It needs
        an opening ahead.
      parameters:
      - in: path
        name: product
        schema:
          type: integer
        required: true
      tags:
      - reminders
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewReminderRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Reminder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: reminders_destroy
      parameters:
      - in: path
        name: product
        schema:
          type: integer
        required: true
      tags:
      - reminders
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/reminders/{product}/by-email/:
    post:
      operationId: reminders_by_email_create
      description: With no account. An address that was never confirmed is first mailed
        a link.
      parameters:
      - in: path
        name: product
        schema:
          type: integer
        required: true
      tags:
      - reminders
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewSubscriberRequest'
        required: true
      security:
      - {}
      responses:
        '202':
          headers:
            Retry-After:
              schema:
                type: integer
              description: Present if nothing was done, because this network has asked
                too often.
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/shipping-methods/:
    get:
      operationId: shipping_methods_list
      parameters:
      - in: query
        name: country
        schema:
          type: string
          minLength: 2
          maxLength: 2
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - shipping-methods
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedShippingMethodList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/announcements/:
    get:
      operationId: staff_announcements_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedAnnouncementList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: staff_announcements_create
      description: It goes at `send_at`, or now, but never before its drop's `announced_at`.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewAnnouncementRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Announcement'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Announcement'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/announcements/{id}/:
    get:
      operationId: staff_announcements_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Announcement'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: staff_announcements_partial_update
      description: Until it starts. After that the answer is `wrong_state`.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedAnnouncementChangeRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Announcement'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/announcements/{id}/stop/:
    post:
      operationId: staff_announcements_stop_create
      description: Cancel it, or stop it halfway. It cannot be started again.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Announcement'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/collections/:
    get:
      operationId: staff_collections_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedStaffCollectionList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: staff_collections_create
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewCollectionRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffCollection'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/collections/{id}/:
    get:
      operationId: staff_collections_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffCollection'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: staff_collections_partial_update
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedCollectionChangeRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffCollection'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: staff_collections_destroy
      description: Its products stay in the shop.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/coupons/:
    get:
      operationId: staff_coupons_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedCouponList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: staff_coupons_create
      description: Give either `amount_off` or `percent_off`, or `free_shipping` with
        or without one.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: Required for a batch of codes.
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CouponRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Coupon'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Coupon'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/coupons/{code}/:
    get:
      operationId: staff_coupons_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: code
        schema:
          type: string
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Coupon'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: staff_coupons_partial_update
      description: Change the terms, of all of a batch's codes at once. Placed orders
        keep theirs.
      parameters:
      - in: path
        name: code
        schema:
          type: string
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedCouponTermsRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Coupon'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/coupons/{code}/codes/:
    get:
      operationId: staff_coupons_codes_list
      description: A batch's single-use codes. Whoever reads one can spend it.
      parameters:
      - in: path
        name: code
        schema:
          type: string
        required: true
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSingleUseCodeList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/customers/{id}/:
    get:
      operationId: staff_customers_retrieve
      description: The account that an event names as its `customer`.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffCustomer'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/customers/erase/:
    post:
      operationId: staff_customers_erase_create
      description: Erase the account and the guests' orders under an address. It may
        be repeated.
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PersonRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Erased'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/customers/export/:
    post:
      operationId: staff_customers_export_create
      description: All that stands under an address. It is a POST to keep the address
        out of logs.
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PersonRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {}
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/drops/:
    get:
      operationId: staff_drops_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedStaffDropList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: staff_drops_create
      description: Its products get its times and pace. None may be in another drop
        that has not ended.
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewDropRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffDrop'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/drops/{id}/:
    get:
      operationId: staff_drops_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffDrop'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: staff_drops_partial_update
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedDropChangeRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffDrop'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: staff_drops_destroy
      description: Only one without orders. If it has not ended, its products become
        drafts.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/drops/{id}/early-access/:
    post:
      operationId: staff_drops_early_access_create
      description: The same for all of a drop's products, with one cap over them.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewEarlyAccessRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffEarlyAccess'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/drops/{id}/early-access/invitations/:
    get:
      operationId: staff_drops_early_access_invitations_retrieve
      description: How many of those who have early access are mailed, and how many
        cannot be.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Invitations'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: staff_drops_early_access_invitations_create
      description: Mail the invited subscribers. Each gets one mail, however often
        this is sent.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Invitations'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/drops/{id}/end/:
    post:
      operationId: staff_drops_end_create
      description: End it now. Orders that hold stock can still be paid.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffDrop'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/drops/{id}/report/:
    get:
      operationId: staff_drops_report_retrieve
      description: What the drop sold, and what people wanted of it, up to this moment.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Report'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/invoices/:
    get:
      operationId: staff_invoices_list
      description: The newest first.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - in: query
        name: kind
        schema:
          enum:
          - invoice
          - credit_note
          type: string
          minLength: 1
        description: |-
          * `invoice` - invoice
          * `credit_note` - credit_note
      - in: query
        name: order
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedInvoiceList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/invoices/{number}/pdf/:
    get:
      operationId: staff_invoices_pdf_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: number
        schema:
          type: string
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/pdf:
              schema:
                type: string
                format: binary
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/:
    get:
      operationId: staff_orders_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - in: query
        name: flag
        schema:
          enum:
          - any
          - refunded_outside
          - disputed
          - refunded
          - withdrawn
          type: string
          minLength: 1
        description: |-
          * `any` - any
          * `refunded_outside` - refunded_outside
          * `disputed` - disputed
          * `refunded` - refunded
          * `withdrawn` - withdrawn
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: product
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
        description: Orders with a line of this product.
      - in: query
        name: search
        schema:
          type: string
          maxLength: 254
        description: 'Part of a number, name, e-mail address, phone, SKU or tracking
          number: at least three characters, or two Korean letters. An exact order
          number comes first.'
      - in: query
        name: status
        schema:
          enum:
          - pending
          - paid
          - packing
          - shipped
          - cancelled
          - expired
          type: string
          minLength: 1
        description: |-
          * `pending` - Pending
          * `paid` - Paid
          * `packing` - Packing
          * `shipped` - Shipped
          * `cancelled` - Cancelled
          * `expired` - Expired
      - in: query
        name: updated_since
        schema:
          type: string
          format: date-time
        description: Orders changed at or after this time, the oldest change first.
          Send the `as_of` of your last round.
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedStaffOrderList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/:
    get:
      operationId: staff_orders_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: staff_orders_partial_update
      description: Change the address of a paid order, until it is shipped.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedStaffAddressRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/cancel/:
    post:
      operationId: staff_orders_cancel_create
      description: Only a partly shipped order or a replacement can need `already_refunded`.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AlreadyRefundedRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/cancellations/:
    post:
      operationId: staff_orders_cancellations_create
      description: Cancel some unshipped units. They are refunded, and go back on
        sale.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewCancellationRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/flag/:
    get:
      operationId: staff_orders_flag_retrieve
      description: The order's disputes, and its refunds that were made outside the
        shop.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Flag'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/flag/clear/:
    post:
      operationId: staff_orders_flag_clear_create
      description: Put the order back on the pick list. It can be repeated.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ClearFlagRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Flag'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/notes/:
    get:
      operationId: staff_orders_notes_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedStaffNoteList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: staff_orders_notes_create
      description: Add a note, which the buyer never sees.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewStaffNoteRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffNote'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffNote'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/pack/:
    post:
      operationId: staff_orders_pack_create
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PackRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/refunds/:
    post:
      operationId: staff_orders_refunds_create
      description: Refund any amount up to what is left. `refunds` says whether the
        gateway has done so.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewRefundRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/refunds/{refund}/send-again/:
    post:
      operationId: staff_orders_refunds_send_again_create
      description: Send a failed refund again. A repeat gets 409, as that refund is
        then no longer owed.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: refund
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AlreadyRefundedRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/replacements/:
    post:
      operationId: staff_orders_replacements_create
      description: Write shipped units off as lost, and send others free. The answer
        is the new order.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewReplacementRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/returns/:
    post:
      operationId: staff_orders_returns_create
      description: Open a return for the customer, even after the return window has
        closed.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewReturnRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Return'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Return'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/returns/quote/:
    post:
      operationId: staff_orders_returns_quote_create
      description: What this return would refund. Opens nothing.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReturnToQuoteRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReturnQuote'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/ship/:
    post:
      operationId: staff_orders_ship_create
      description: Send all the units that remain, in one parcel.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ShipRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/shipments/:
    post:
      operationId: staff_orders_shipments_create
      description: Send some units in a parcel. The order is `packing` until its last
        unit goes.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewShipmentRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/shipments/{shipment}/:
    patch:
      operationId: staff_orders_shipments_partial_update
      description: Correct a parcel's carrier or tracking number. What is left empty
        stays as it is.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: shipment
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedTrackingRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/swaps/:
    post:
      operationId: staff_orders_swaps_create
      description: Give an unshipped line another variant of its product, at the price
        that was paid.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewSwapRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/products/:
    get:
      operationId: staff_products_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: query
        name: brand
        schema:
          type: string
          maxLength: 255
        description: A name or an id.
      - in: query
        name: category
        schema:
          type: string
          maxLength: 255
      - in: query
        name: collection
        schema:
          type: string
          maxLength: 200
        description: A slug. Without `ordering`, in the collection's order.
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - in: query
        name: handle
        schema:
          type: string
          maxLength: 255
      - in: query
        name: ordering
        schema:
          enum:
          - -created_at
          - price
          - -price
          - -like_count
          type: string
          minLength: 1
        description: |-
          * `-created_at` - -created_at
          * `price` - price
          * `-price` - -price
          * `-like_count` - -like_count
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: search
        schema:
          type: string
          maxLength: 200
        description: Every word must be in the title, description, brand, tags or
          a SKU.
      - in: query
        name: tag
        schema:
          type: string
          maxLength: 255
        description: A whole tag, in any letter case. With commas, all of several.
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedStaffProductList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: staff_products_create
      description: Make a product, published unless told otherwise.
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewProductRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffProduct'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/products/{id}/:
    get:
      operationId: staff_products_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffProduct'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: staff_products_partial_update
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedProductChangeRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffProduct'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/products/{id}/early-access/:
    post:
      operationId: staff_products_early_access_create
      description: Let some customers order before the sale opens. It replaces any
        earlier terms.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewEarlyAccessRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffEarlyAccess'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/products/{id}/early-access/invitations/:
    get:
      operationId: staff_products_early_access_invitations_retrieve
      description: How many of those who have early access are mailed, and how many
        cannot be.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Invitations'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: staff_products_early_access_invitations_create
      description: Mail the invited subscribers. Each gets one mail, however often
        this is sent.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Invitations'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/products/{id}/images/:
    post:
      operationId: staff_products_images_create
      description: Add a photo after the product's others. To reorder or remove, send
        `images`.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/PhotoUploadRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UploadedPhoto'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/products/{id}/report/:
    get:
      operationId: staff_products_report_retrieve
      description: The same for one product, in drops and outside them.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Report'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/products/{id}/ship-date/:
    post:
      operationId: staff_products_ship_date_create
      description: Move the ship date of a product and of its unshipped pre-orders.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewShipDateRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ShipDateChange'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ShipDateChange'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/products/{id}/variants/:
    post:
      operationId: staff_products_variants_create
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewVariantRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffVariant'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/promotions/:
    get:
      operationId: staff_promotions_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedPromotionList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: staff_promotions_create
      description: Give `percent_off` or `amount_off`. With neither list it covers
        everything.
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewPromotionRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CheckedPromotion'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/promotions/{id}/:
    get:
      operationId: staff_promotions_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CheckedPromotion'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: staff_promotions_partial_update
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedPromotionChangeRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CheckedPromotion'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: staff_promotions_destroy
      description: Orders keep their prices.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/raffles/:
    get:
      operationId: staff_raffles_list
      description: The newest first, with the raffles of draft products.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: product
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRaffleList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: staff_raffles_create
      description: Until the raffle is finished, ordinary orders for its product get
        `not_on_sale`.
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewRaffleRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Raffle'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/raffles/{id}/:
    get:
      operationId: staff_raffles_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Raffle'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: staff_raffles_partial_update
      description: After the draw only `pay_within_seconds` can change, for offers
        not yet made.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedRaffleTimesRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Raffle'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/raffles/{id}/call-off/:
    post:
      operationId: staff_raffles_call_off_create
      description: Only before the draw. Every entry loses, and the product goes back
        to ordinary sale.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Raffle'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/raffles/{id}/entries/:
    get:
      operationId: staff_raffles_entries_list
      description: The oldest first, with those that were withdrawn or removed.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedStaffRaffleEntryList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/raffles/{id}/entries/{entry}/remove/:
    post:
      operationId: staff_raffles_entries_remove_create
      description: Only before the draw. Sent again, it keeps the first reason.
      parameters:
      - in: path
        name: entry
        schema:
          type: integer
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RemoveEntryRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffRaffleEntry'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/returns/:
    get:
      operationId: staff_returns_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: status
        schema:
          enum:
          - requested
          - approved
          - rejected
          type: string
          minLength: 1
        description: |-
          * `requested` - Requested
          * `approved` - Approved
          * `rejected` - Rejected
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedReturnList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/returns/{id}/approve/:
    post:
      operationId: staff_returns_approve_create
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ApproveRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Return'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/returns/{id}/close/:
    post:
      operationId: staff_returns_close_create
      description: End a withdrawal's return whose goods are overdue. It becomes `rejected`.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Return'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/returns/{id}/reject/:
    post:
      operationId: staff_returns_reject_create
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Return'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/shipping-methods/:
    get:
      operationId: staff_shipping_methods_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedStaffShippingMethodList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: staff_shipping_methods_create
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewShippingMethodRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffShippingMethod'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/shipping-methods/{id}/:
    get:
      operationId: staff_shipping_methods_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffShippingMethod'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: staff_shipping_methods_partial_update
      description: A list that is sent replaces the one that the method had.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedShippingMethodChangeRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffShippingMethod'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: staff_shipping_methods_destroy
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/stock/:
    get:
      operationId: staff_stock_list
      description: Every counted variant, by id. Never cached.
      parameters:
      - in: query
        name: as_of
        schema:
          type: string
          format: date-time
        description: Only `next` and `previous` links carry this.
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: sku
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 255
          maxItems: 200
        description: A whole SKU. Repeat the parameter for several.
      - in: query
        name: updated_since
        schema:
          type: string
          format: date-time
        description: The `as_of` of your last round.
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedVariantStockList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/stock/{variant}/:
    get:
      operationId: staff_stock_retrieve
      description: Never cached. 404 for a variant that is not counted.
      parameters:
      - in: path
        name: variant
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Stock'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/stock/{variant}/adjustments/:
    post:
      operationId: staff_stock_adjustments_create
      description: Add or take away units. Those that are held or sold cannot be taken.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: variant
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AdjustmentRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Stock'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Stock'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/stock/adjustments/:
    post:
      operationId: staff_stock_bulk_adjustments_create
      description: Set or adjust the stock of many SKUs. If one line is refused, none
        is applied.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BulkAdjustmentRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AdjustedStock'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AdjustedStock'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/stock/ledger/:
    get:
      operationId: staff_stock_ledger_list
      description: Every move of stock, by id. No entry appears later below one that
        was listed.
      parameters:
      - in: query
        name: after
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          default: 0
        description: The `id` of the last entry you have.
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedLedgerEntryList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/subscribers/:
    get:
      operationId: staff_subscribers_list
      description: Everyone whom the shop knows by address, subscribed or not, the
        newest first.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: search
        schema:
          type: string
          maxLength: 254
      - in: query
        name: status
        schema:
          enum:
          - pending
          - subscribed
          - not_subscribed
          - unsubscribed
          type: string
          minLength: 1
        description: |-
          * `pending` - Not confirmed
          * `subscribed` - Subscribed
          * `not_subscribed` - Not subscribed
          * `unsubscribed` - Unsubscribed
      - in: query
        name: tag
        schema:
          type: string
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedStaffSubscriberList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/subscribers/{id}/:
    get:
      operationId: staff_subscribers_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffSubscriber'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: staff_subscribers_partial_update
      description: Rename, tag or unsubscribe them, or clear a bounce. `tags` replace
        theirs.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedSubscriberChangesRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffSubscriber'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/tax-rates/:
    get:
      operationId: staff_tax_rates_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedTaxRateList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: staff_tax_rates_create
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewTaxRateRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaxRate'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/tax-rates/{id}/:
    get:
      operationId: staff_tax_rates_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaxRate'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: staff_tax_rates_partial_update
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedTaxRateChangeRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaxRate'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: staff_tax_rates_destroy
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/variants/{id}/:
    patch:
      operationId: staff_variants_partial_update
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedVariantChangeRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffVariant'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/withdrawals/:
    get:
      operationId: staff_withdrawals_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: status
        schema:
          enum:
          - waiting
          - carried_out
          - taken_back
          - void
          type: string
          minLength: 1
        description: |-
          * `waiting` - Received
          * `carried_out` - Carried out
          * `taken_back` - Taken back
          * `void` - Nothing to withdraw from
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedWithdrawalList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/withdrawals/{id}/carry-out/:
    post:
      operationId: staff_withdrawals_carry_out_create
      description: Carry out a withdrawal that is `waiting`.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CarryOutRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Withdrawal'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/withdrawals/{id}/take-back/:
    post:
      operationId: staff_withdrawals_take_back_create
      description: For one that was sent with no sign-in, and that the buyer says
        was not theirs.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Withdrawal'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/subscribers/:
    post:
      operationId: subscribers_create
      description: Mail this address a link that subscribes it. The answer is the
        same for any address.
      tags:
      - subscribers
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewSubscriberRequest'
        required: true
      security:
      - {}
      responses:
        '202':
          headers:
            Retry-After:
              schema:
                type: integer
              description: Present if nothing was done, because this network has asked
                too often.
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/subscribers/confirm/:
    post:
      operationId: subscribers_confirm_create
      description: Send it when the reader presses a button, because scanners open
        the links in a mail.
      tags:
      - subscribers
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SubscriptionKeyRequest'
        required: true
      security:
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Confirmed'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/subscribers/unsubscribe/:
    post:
      operationId: subscribers_unsubscribe_create
      description: |-
        A token that starts with `news-` ends news and reminders.

        Any other ends an account's mails about drops, and its places on waitlists.
      tags:
      - subscribers
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/UnsubscribeRequest'
        required: true
      security:
      - {}
      responses:
        '204':
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/terms/:
    get:
      operationId: terms_current
      description: The terms in force, or 404. Send `version` as `terms_version` once
        they are accepted.
      tags:
      - terms
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Terms'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/terms/{number}/:
    get:
      operationId: terms_retrieve
      parameters:
      - in: path
        name: number
        schema:
          type: integer
        required: true
      tags:
      - terms
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Terms'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/waiting-room/{product}/:
    get:
      operationId: waiting_room_retrieve
      description: Where the customer stands. Cheap enough to ask every few seconds.
      parameters:
      - in: path
        name: product
        schema:
          type: integer
        required: true
      - in: query
        name: ticket
        schema:
          type: string
        description: The last one that you were given. It restores a place that was
          lost.
      tags:
      - waiting-room
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Standing'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: waiting_room_create
      description: Take a place in the queue. Joining again keeps it. A drop has one
        queue.
      parameters:
      - in: header
        name: Proof-Of-Work
        schema:
          type: string
        description: A solved challenge, if the shop asks for proof of work here.
      - in: path
        name: product
        schema:
          type: integer
        required: true
      - in: query
        name: stamp
        schema:
          type: string
        description: From before signing in. One that is no longer good is ignored.
      - in: query
        name: ticket
        schema:
          type: string
        description: The last one that you were given. It restores a place that was
          lost.
      tags:
      - waiting-room
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JoinRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Standing'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/waiting-room/{product}/stamp/:
    post:
      operationId: waiting_room_stamp_create
      description: Note when someone pressed Join who must sign in first. It holds
        no place.
      parameters:
      - in: header
        name: Proof-Of-Work
        schema:
          type: string
        description: A solved challenge, if the shop asks for proof of work here.
      - in: path
        name: product
        schema:
          type: integer
        required: true
      tags:
      - waiting-room
      security:
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Stamp'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/waitlist/:
    get:
      operationId: waitlist_list
      description: Your places on waitlists, the newest first, with those that have
        ended.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - waitlist
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedOwnPlaceList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/waitlist/{variant}/:
    get:
      operationId: waitlist_retrieve
      parameters:
      - in: path
        name: variant
        schema:
          type: integer
        required: true
      tags:
      - waitlist
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WaitlistPlace'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    put:
      operationId: waitlist_update
      description: Wait for one unit of a variant that is gone. Joining again keeps
        the place.
      parameters:
      - in: header
        name: Proof-Of-Work
        schema:
          type: string
        description: A solved challenge, if the shop asks for proof of work here.
      - in: path
        name: variant
        schema:
          type: integer
        required: true
      tags:
      - waitlist
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JoinWaitlistRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WaitlistPlace'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: waitlist_destroy
      description: Leave. An offer that is open is cancelled.
      parameters:
      - in: path
        name: variant
        schema:
          type: integer
        required: true
      tags:
      - waitlist
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/withdrawals/:
    post:
      operationId: withdrawals_create
      description: With no sign-in. The answer is the same whether or not there is
        such an order.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      tags:
      - withdrawals
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WithdrawalByEmailRequest'
        required: true
      security:
      - {}
      responses:
        '202':
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /_allauth/app/v1/config:
    get:
      summary: Get configuration
      tags:
      - sign-in
      description: |
        There are many configuration options that alter the functionality
        and behavior of django-allauth, some of which can also impact the
        frontend. Therefore, relevant configuration options are exposed via
        this endpoint. The data returned is not user/authentication
        dependent. Hence, it suffices to only fetch this data once at boot
        time of your application.
      responses:
        '200':
          $ref: '#/components/responses/AuthConfiguration'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_config_get
  /_allauth/app/v1/auth/login:
    post:
      tags:
      - sign-in
      summary: Login
      description: |
        Login using a username-password or email-password combination.
      requestBody:
        $ref: '#/components/requestBodies/AuthLogin'
      responses:
        '200':
          $ref: '#/components/responses/AuthAuthenticatedByPassword'
        '400':
          description: An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '401':
          description: |
            Not authenticated.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthAuthenticationResponse'
        '409':
          description: |
            Conflict. For example, when logging in when a user is already logged in.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthConflictResponse'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_login_post
  /_allauth/app/v1/auth/signup:
    post:
      tags:
      - sign-in
      summary: Signup
      description: |
        Whether or not `username`, `email`, `phone` or combination of those are
        required depends on the configuration of django-allauth. Additionally,
        if a custom signup form is used there may be other custom properties
        required.
      requestBody:
        $ref: '#/components/requestBodies/AuthSignup'
      responses:
        '200':
          $ref: '#/components/responses/AuthAuthenticatedByPassword'
        '400':
          description: |
            An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '401':
          description: |
            Not authenticated.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthAuthenticationResponse'
        '403':
          description: |
            Forbidden. For example, when signup is closed.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthForbiddenResponse'
        '409':
          description: |
            Conflict. For example, when signing up while user is logged in.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthConflictResponse'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_signup_post
  /_allauth/app/v1/auth/email/verify:
    get:
      tags:
      - sign-in
      summary: Get email verification information
      description: |
        Obtain email verification information, given the token that was sent to
        the user by email.
      parameters:
      - $ref: '#/components/parameters/AuthEmailVerificationKey'
      responses:
        '200':
          $ref: '#/components/responses/AuthEmailVerificationInfo'
        '400':
          description: |
            An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '409':
          description: |
            Conflict. The email verification (by code) flow is not pending.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthConflictResponse'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_email_verify_get
    post:
      tags:
      - sign-in
      summary: Verify an email
      description: |
        Complete the email verification process. Depending on the configuration,
        email addresses are either verified by opening a link that is sent to
        their email address, or, by inputting a code that is sent. On the API,
        both cases are handled identically. Meaning, the required key is either
        the one from the link, or, the code itself.

        Note that a status code of 401 does not imply failure. It indicates that
        the email verification was successful, yet, the user is still not signed
        in. For example, in case `ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION` is set to
        `False`, a 401 is returned when verifying as part of login/signup.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      requestBody:
        $ref: '#/components/requestBodies/AuthVerifyEmail'
      responses:
        '200':
          $ref: '#/components/responses/AuthAuthenticated'
        '400':
          description: |
            An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '401':
          $ref: '#/components/responses/AuthUnauthenticated'
        '409':
          description: |
            Conflict. The email verification (by code) flow is not pending.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthConflictResponse'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_email_verify_post
  /_allauth/app/v1/auth/email/verify/resend:
    post:
      tags:
      - sign-in
      summary: Resend email verification code
      description: |
        Requests a new email verification code.
        Requires `ACCOUNT_EMAIL_VERIFICATION_SUPPORTS_RESEND = True`.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      responses:
        '200':
          $ref: '#/components/responses/AuthStatusOK'
        '409':
          description: |
            Conflict. The email verification (by code) flow is not pending.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthConflictResponse'
        '429':
          $ref: '#/components/responses/AuthTooManyRequests'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_email_verify_resend_post
  /_allauth/app/v1/auth/reauthenticate:
    post:
      tags:
      - sign-in
      summary: Reauthenticate
      description: |
        In order to safeguard the account, some actions require the user to be
        recently authenticated.  If you try to perform such an action without
        having been recently authenticated, a `401` status is returned, listing
        flows that can be performed to reauthenticate. One such flow is the flow
        with ID `reauthenticate`, which allows for the user to input the
        password. This is the endpoint related towards that flow.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      requestBody:
        $ref: '#/components/requestBodies/AuthReauthenticate'
      responses:
        '200':
          $ref: '#/components/responses/AuthAuthenticatedByPassword'
        '400':
          description: An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '403':
          $ref: '#/components/responses/AuthForbidden'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_reauthenticate_post
  /_allauth/app/v1/auth/reauthenticate/code/request:
    post:
      tags:
      - sign-in
      summary: Request a reauthentication code
      description: |
        Send a reauthentication code to one of the verified email addresses or
        the verified phone number listed on the `reauthenticate_by_code` flow.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      requestBody:
        $ref: '#/components/requestBodies/AuthRequestReauthenticationCode'
      responses:
        '200':
          $ref: '#/components/responses/AuthStatusOK'
        '400':
          description: An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '401':
          $ref: '#/components/responses/AuthAuthentication'
        '403':
          $ref: '#/components/responses/AuthForbidden'
        '429':
          $ref: '#/components/responses/AuthTooManyRequests'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_reauthenticate_code_request_post
  /_allauth/app/v1/auth/reauthenticate/code/confirm:
    post:
      tags:
      - sign-in
      summary: Confirm a reauthentication code
      description: |
        Complete the pending `reauthenticate_by_code` flow using the code sent
        to the selected email address or phone number.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      requestBody:
        $ref: '#/components/requestBodies/AuthConfirmLoginCode'
      responses:
        '200':
          $ref: '#/components/responses/AuthAuthenticatedByCode'
        '400':
          description: An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '401':
          $ref: '#/components/responses/AuthAuthentication'
        '403':
          $ref: '#/components/responses/AuthForbidden'
        '409':
          description: |
            Conflict. The reauthentication by code flow is not pending.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthConflictResponse'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_reauthenticate_code_confirm_post
  /_allauth/app/v1/auth/reauthenticate/code/resend:
    post:
      tags:
      - sign-in
      summary: Resend a reauthentication code
      description: |
        Send a new code for the pending `reauthenticate_by_code` flow.
        Requires `ACCOUNT_LOGIN_BY_CODE_SUPPORTS_RESEND` to be enabled.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      responses:
        '200':
          $ref: '#/components/responses/AuthStatusOK'
        '401':
          $ref: '#/components/responses/AuthAuthentication'
        '403':
          $ref: '#/components/responses/AuthForbidden'
        '409':
          description: |
            Conflict. The reauthentication by code flow is not pending or can
            no longer be resent.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthConflictResponse'
        '429':
          $ref: '#/components/responses/AuthTooManyRequests'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_reauthenticate_code_resend_post
  /_allauth/app/v1/auth/password/request:
    post:
      summary: Request password
      description: |
        Initiates the password reset procedure. Depending on whether or not
        `ACCOUNT_PASSWORD_RESET_BY_CODE_ENABLED` is `True`, the procedure is
        either stateless or stateful.

        In case codes are used, it is stateful, and a new
        `password_reset_by_code` flow is started. In this case, on a successful
        password reset request, you will receive a 401 indicating the pending
        status of this flow.

        In case password reset is configured to use (stateless) links, you will
        receive a 200 on a successful password reset request.
      tags:
      - sign-in
      requestBody:
        $ref: '#/components/requestBodies/AuthRequestPassword'
      responses:
        '200':
          $ref: '#/components/responses/AuthStatusOK'
        '400':
          description: |
            An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '401':
          $ref: '#/components/responses/AuthAuthentication'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_password_request_post
  /_allauth/app/v1/auth/password/reset:
    get:
      summary: Get password reset information
      description: |
        Used to obtain information on and validate a password reset key.  The
        key passed is either the key encoded in the password reset URL that the
        user has received per email, or, the password reset code in case of
        `ACCOUNT_PASSWORD_RESET_BY_CODE_ENABLED`. Note that in case of a code,
        the number of requests you can make is limited (by
        `ACCOUNT_PASSWORD_RESET_BY_CODE_MAX_ATTEMPTS`).
      tags:
      - sign-in
      parameters:
      - $ref: '#/components/parameters/AuthPasswordResetKey'
      responses:
        '200':
          $ref: '#/components/responses/AuthPasswordResetInfo'
        '400':
          description: |
            An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '409':
          description: |
            Conflict. There is no password reset (by code) flow pending.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthConflictResponse'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_password_reset_get
    post:
      summary: Reset password
      description: |
        Perform the password reset, by handing over the password reset key and
        the new password. After successfully completing the password reset, the
        user is either logged in (in case `ACCOUNT_LOGIN_ON_PASSWORD_RESET` is
        `True`), or, the user will need to proceed to the login page.  In case
        of the former, a `200` status code is returned, in case of the latter a
        401.
      tags:
      - sign-in
      requestBody:
        $ref: '#/components/requestBodies/AuthResetPassword'
      responses:
        '200':
          $ref: '#/components/responses/AuthAuthenticatedByPassword'
        '400':
          description: An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '401':
          $ref: '#/components/responses/AuthAuthentication'
        '409':
          description: |
            Conflict. There is no password reset (by code) flow pending.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthConflictResponse'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_password_reset_post
  /_allauth/app/v1/auth/2fa/authenticate:
    post:
      tags:
      - sign-in
      summary: Two-factor authentication
      description: |
        If, during authentication,  a response with status 401 is encountered where one of the pending
        flows has ID `mfa_authenticate`, that indicates that the Two-Factor Authentication stage needs to
        be completed.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      requestBody:
        $ref: '#/components/requestBodies/AuthMFAAuthenticate'
      responses:
        '200':
          $ref: '#/components/responses/AuthAuthenticatedByPasswordAnd2FA'
        '400':
          description: An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '401':
          $ref: '#/components/responses/AuthAuthentication'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_2fa_authenticate_post
  /_allauth/app/v1/auth/2fa/reauthenticate:
    post:
      tags:
      - sign-in
      summary: Reauthenticate using 2FA
      description: |
        In order to safeguard the account, some actions require the user to be
        recently authenticated.  If you try to perform such an action without
        having been recently authenticated, a `401` status is returned, listing
        flows that can be performed to reauthenticate. One such flow is the flow
        with ID `mfa_reauthenticate`, which allows for the user to input an
        authenticator code (e.g. TOTP or recovery code). This is the endpoint
        related towards that flow.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      requestBody:
        $ref: '#/components/requestBodies/AuthMFAAuthenticate'
      responses:
        '200':
          $ref: '#/components/responses/AuthAuthenticatedByPasswordAnd2FA'
        '400':
          description: An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '403':
          $ref: '#/components/responses/AuthForbidden'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_2fa_reauthenticate_post
  /_allauth/app/v1/auth/code/request:
    post:
      tags:
      - sign-in
      summary: Request login code
      description: |
        Request a "special" login code that is sent to the user by email.
      requestBody:
        $ref: '#/components/requestBodies/AuthRequestLoginCode'
      responses:
        '400':
          description: An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '401':
          description: |
            Not authenticated.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthAuthenticationResponse'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_code_request_post
  /_allauth/app/v1/auth/code/confirm:
    post:
      tags:
      - sign-in
      summary: Confirm login code
      description: |
        Use this endpoint to pass along the received "special" login code.
      requestBody:
        $ref: '#/components/requestBodies/AuthConfirmLoginCode'
      responses:
        '200':
          $ref: '#/components/responses/AuthAuthenticatedByCode'
        '400':
          description: An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '401':
          description: |
            Not authenticated.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthAuthenticationResponse'
        '409':
          description: |
            Conflict. The "login by code" flow is not pending.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthConflictResponse'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_code_confirm_post
  /_allauth/app/v1/auth/code/resend:
    post:
      tags:
      - sign-in
      summary: Resend login code
      description: |
        Requests a new login code.
        Requires `ACCOUNT_LOGIN_BY_CODE_SUPPORTS_RESEND = True`.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      responses:
        '200':
          $ref: '#/components/responses/AuthStatusOK'
        '409':
          description: |
            Conflict. The login verification (by code) flow is not pending.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthConflictResponse'
        '429':
          $ref: '#/components/responses/AuthTooManyRequests'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_code_resend_post
  /_allauth/app/v1/account/email:
    get:
      tags:
      - sign-in
      summary: List email addresses
      description: |
        Retrieves the list of email addresses of the account.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      responses:
        '200':
          $ref: '#/components/responses/AuthEmailAddresses'
        '401':
          $ref: '#/components/responses/AuthAuthentication'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_account_email_get
    post:
      tags:
      - sign-in
      summary: |
        Add/Change email address
      description: |
        The following functionality is available:

          - Adding a new email address for an already signed in user (`ACCOUNT_CHANGE_EMAIL = False`).
          - Change to a new email address for an already signed in user   (`ACCOUNT_CHANGE_EMAIL = True`).
          - Change to a new email address during the email verification process at signup (`ACCOUNT_EMAIL_VERIFICATION_SUPPORTS_CHANGE = True`).

        In all cases, an email verification mail will be sent containing a link or code that needs to be verified.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      requestBody:
        $ref: '#/components/requestBodies/AuthEmail'
      responses:
        '200':
          $ref: '#/components/responses/AuthEmailAddresses'
        '400':
          description: An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '401':
          $ref: '#/components/responses/AuthAuthenticationOrReauthentication'
        '409':
          description: |
            Conflict. For example, when no user is authenticated and no email verification flow is pending.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthConflictResponse'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_account_email_post
    put:
      tags:
      - sign-in
      summary: Request email verification
      description: |
        Requests for (another) email verification email to be sent. Note that
        sending emails is rate limited, so when you send too many requests the
        email will not be sent.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      requestBody:
        $ref: '#/components/requestBodies/AuthEmail'
      responses:
        '200':
          $ref: '#/components/responses/AuthStatusOK'
        '400':
          description: An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '403':
          description: |
            Too many email verification mails were already sent.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthForbiddenResponse'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_account_email_put
    patch:
      tags:
      - sign-in
      summary: Change primary email address
      description: |
        Used to change primary email address to a different one. Note that only verified email addresses
        can be marked as primary.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      requestBody:
        $ref: '#/components/requestBodies/AuthMarkPrimaryEmail'
      responses:
        '200':
          $ref: '#/components/responses/AuthEmailAddresses'
        '400':
          description: An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_account_email_patch
    delete:
      tags:
      - sign-in
      summary: Remove an email address
      description: |
        Used to remove an email address.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      requestBody:
        $ref: '#/components/requestBodies/AuthEmail'
      responses:
        '200':
          $ref: '#/components/responses/AuthEmailAddresses'
        '400':
          description: An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_account_email_delete
  /_allauth/app/v1/account/authenticators:
    get:
      tags:
      - sign-in
      summary: List authenticators
      security:
      - SessionToken: []
      - JWT: []
      - {}
      responses:
        '200':
          $ref: '#/components/responses/AuthAuthenticators'
        '401':
          $ref: '#/components/responses/AuthAuthentication'
        '410':
          $ref: '#/components/responses/AuthSessionGone'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_account_authenticators_get
  /_allauth/app/v1/account/authenticators/totp:
    get:
      tags:
      - sign-in
      summary: TOTP authenticator status
      description: |
        Retrieve the information about the current TOTP authenticator, if any.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      responses:
        '404':
          $ref: '#/components/responses/AuthTOTPAuthenticatorNotFound'
        '200':
          $ref: '#/components/responses/AuthTOTPAuthenticator'
        '409':
          $ref: '#/components/responses/AuthAddAuthenticatorConflict'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_account_authenticators_totp_get
    post:
      tags:
      - sign-in
      summary: Activate TOTP
      description: |
        The code should be provided from the consuming TOTP authenticator
        application which was generated using the TOTP authenticator secret
        retrieved from the TOTP authenticator status endpoint.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      requestBody:
        $ref: '#/components/requestBodies/AuthSetupTOTP'
      responses:
        '200':
          $ref: '#/components/responses/AuthTOTPAuthenticator'
        '400':
          description: An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '401':
          $ref: '#/components/responses/AuthReauthenticationRequired'
        '409':
          $ref: '#/components/responses/AuthAddAuthenticatorConflict'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_account_authenticators_totp_post
    delete:
      tags:
      - sign-in
      summary: Deactivate TOTP
      description: |
        Deactivates TOTP authentication. If the user authentication is not
        sufficiently recent, a reauthentication flow (`401`) will is presented.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      responses:
        '200':
          $ref: '#/components/responses/AuthStatusOK'
        '401':
          $ref: '#/components/responses/AuthReauthenticationRequired'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_account_authenticators_totp_delete
  /_allauth/app/v1/account/authenticators/recovery-codes:
    get:
      tags:
      - sign-in
      summary: List recovery codes
      description: |
        List recovery codes.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      responses:
        '200':
          $ref: '#/components/responses/AuthRecoveryCodes'
        '401':
          $ref: '#/components/responses/AuthReauthenticationRequired'
        '404':
          $ref: '#/components/responses/AuthNotFound'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_account_authenticators_recovery_codes_get
    post:
      tags:
      - sign-in
      summary: Regenerate recovery codes
      security:
      - SessionToken: []
      - JWT: []
      - {}
      responses:
        '400':
          description: An input error occurred.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        '401':
          $ref: '#/components/responses/AuthReauthenticationRequired'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_account_authenticators_recovery_codes_post
  /_allauth/app/v1/auth/session:
    get:
      tags:
      - sign-in
      summary: |
        Get authentication status
      description: |
        Retrieve information about the authentication status for the current
        session.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      responses:
        '200':
          $ref: '#/components/responses/AuthAuthenticated'
        '401':
          $ref: '#/components/responses/AuthAuthentication'
        '410':
          $ref: '#/components/responses/AuthSessionGone'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_session_get
    delete:
      tags:
      - sign-in
      summary: Logout
      description: |
        Logs out the user from the current session.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      responses:
        '401':
          $ref: '#/components/responses/AuthUnauthenticated'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_auth_session_delete
  /_allauth/app/v1/tokens/refresh:
    post:
      tags:
      - sign-in
      summary: |
        Refresh the access token
      description: |
        Used to retrieve a new access token. Depending on `settings.HEADLESS_JWT_ROTATE_REFRESH_TOKEN`,
        a new refresh token is returned as well.
      requestBody:
        $ref: '#/components/requestBodies/AuthRefreshToken'
      responses:
        '200':
          $ref: '#/components/responses/AuthRefreshToken'
        '400':
          description: The refresh token is invalid or expired.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuthErrorResponse'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_tokens_refresh_post
  /_allauth/app/v1/account/password/change:
    post:
      tags:
      - sign-in
      summary: Change password
      description: |
        In order to change the password of an account, the current and new
        password must be provider.  However, accounts that were created by
        signing up using a third-party provider do not have a password set. In
        that case, the current password is not required.
      security:
      - SessionToken: []
      - JWT: []
      - {}
      requestBody:
        $ref: '#/components/requestBodies/AuthChangePassword'
      responses:
        '400':
          $ref: '#/components/responses/AuthError'
        '401':
          $ref: '#/components/responses/AuthAuthentication'
        4XX:
          $ref: '#/components/responses/AuthRefusal'
        '503':
          $ref: '#/components/responses/AuthRefusal'
      operationId: allauth_account_password_change_post
components:
  schemas:
    Address:
      type: object
      properties:
        name:
          type: string
          maxLength: 200
        line1:
          type: string
          maxLength: 200
        line2:
          type: string
          nullable: true
          maxLength: 200
        city:
          type: string
          description: May be empty or left out where the country has none.
          maxLength: 100
        region:
          type: string
          nullable: true
          maxLength: 100
        postal_code:
          type: string
          nullable: true
          maxLength: 20
        country:
          type: string
          maxLength: 2
          minLength: 2
        phone:
          type: string
          nullable: true
          maxLength: 40
        confirmed:
          type: boolean
          description: The buyer has checked a region or postal code that is doubted.
      required:
      - city
      - country
      - line1
      - name
    AddressRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 200
        line1:
          type: string
          minLength: 1
          maxLength: 200
        line2:
          type: string
          nullable: true
          maxLength: 200
        city:
          type: string
          minLength: 1
          description: May be empty or left out where the country has none.
          maxLength: 100
        region:
          type: string
          nullable: true
          maxLength: 100
        postal_code:
          type: string
          nullable: true
          maxLength: 20
        country:
          type: string
          minLength: 2
          maxLength: 2
        phone:
          type: string
          nullable: true
          maxLength: 40
        confirmed:
          type: boolean
          description: The buyer has checked a region or postal code that is doubted.
      required:
      - city
      - country
      - line1
      - name
    AdjustedStock:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/VariantStock'
      required:
      - results
    AdjustmentRequest:
      type: object
      properties:
        delta:
          type: integer
          maximum: 1000000000000
          minimum: -1000000000000
          format: int64
        reason:
          type: string
          minLength: 1
          maxLength: 500
      required:
      - delta
      - reason
    AlreadyRefundedRequest:
      type: object
      properties:
        already_refunded:
          type: boolean
          nullable: true
          description: Needed while a refund made at the gateway is unexplained. True
            counts that refund against this one, and false pays this one as well.
    Announcement:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        status:
          allOf:
          - $ref: '#/components/schemas/AnnouncementStatus'
          readOnly: true
        recipients:
          type: integer
          description: Those whom it is for. An estimate, until the last of them is
            queued.
        sent:
          type: integer
          description: Those whose mail the server took.
        subject:
          type: string
          maxLength: 200
        body:
          type: string
          title: Message
          maxLength: 10000
        drop:
          type: integer
          nullable: true
        tags:
          type: array
          items:
            type: string
            maxLength: 255
        send_at:
          type: string
          format: date-time
          nullable: true
        started_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - body
      - created_at
      - id
      - recipients
      - sent
      - started_at
      - status
      - subject
    AnnouncementStatus:
      enum:
      - draft
      - scheduled
      - sending
      - sent
      - cancelled
      - stopped
      type: string
      description: |-
        * `draft` - Draft
        * `scheduled` - Scheduled
        * `sending` - Sending
        * `sent` - Sent
        * `cancelled` - Cancelled
        * `stopped` - Stopped
    ApproveRequest:
      type: object
      properties:
        already_refunded:
          type: boolean
          nullable: true
          description: Needed while a refund made at the gateway is unexplained. True
            counts that refund against this one, and false pays this one as well.
        restock:
          type: boolean
          default: false
        deduction:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          default: 0
          description: Kept back from the refund, tax included. At most the return's
            `amount`.
        deduction_reason:
          type: string
          default: ''
          description: Needed with a `deduction`. The buyer is told it.
          maxLength: 500
    BillingAddress:
      type: object
      properties:
        name:
          type: string
          description: Needed without a `company`.
          maxLength: 200
        line1:
          type: string
          maxLength: 200
        line2:
          type: string
          nullable: true
          maxLength: 200
        city:
          type: string
          description: May be empty or left out where the country has none.
          maxLength: 100
        region:
          type: string
          nullable: true
          maxLength: 100
        postal_code:
          type: string
          nullable: true
          maxLength: 20
        country:
          type: string
          maxLength: 2
          minLength: 2
        phone:
          type: string
          nullable: true
          maxLength: 40
        confirmed:
          type: boolean
          description: The buyer has checked a region or postal code that is doubted.
        company:
          type: string
          nullable: true
          maxLength: 200
        vat_id:
          type: string
          nullable: true
          maxLength: 40
      required:
      - city
      - country
      - line1
    BillingAddressRequest:
      type: object
      properties:
        name:
          type: string
          description: Needed without a `company`.
          maxLength: 200
        line1:
          type: string
          minLength: 1
          maxLength: 200
        line2:
          type: string
          nullable: true
          maxLength: 200
        city:
          type: string
          minLength: 1
          description: May be empty or left out where the country has none.
          maxLength: 100
        region:
          type: string
          nullable: true
          maxLength: 100
        postal_code:
          type: string
          nullable: true
          maxLength: 20
        country:
          type: string
          minLength: 2
          maxLength: 2
        phone:
          type: string
          nullable: true
          maxLength: 40
        confirmed:
          type: boolean
          description: The buyer has checked a region or postal code that is doubted.
        company:
          type: string
          nullable: true
          maxLength: 200
        vat_id:
          type: string
          nullable: true
          maxLength: 40
      required:
      - city
      - country
      - line1
    Brand:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          maxLength: 255
        like_count:
          type: integer
          readOnly: true
      required:
      - id
      - like_count
      - name
    Branding:
      type: object
      properties:
        name:
          type: string
        logo:
          allOf:
          - $ref: '#/components/schemas/Picture'
          nullable: true
        dark_logo:
          allOf:
          - $ref: '#/components/schemas/Picture'
          nullable: true
        icon:
          allOf:
          - $ref: '#/components/schemas/Picture'
          nullable: true
        colours:
          $ref: '#/components/schemas/Shades'
        dark_colours:
          $ref: '#/components/schemas/Shades'
        theme:
          type: string
          description: '`system` or `light`.'
        typeface:
          type: string
        announcement:
          type: string
        announcement_link:
          type: string
          readOnly: true
        menu:
          type: array
          items:
            $ref: '#/components/schemas/Link'
        social_links:
          type: array
          items:
            $ref: '#/components/schemas/Link'
        footer_pages:
          type: array
          items:
            $ref: '#/components/schemas/FooterPage'
        business_details:
          type: array
          items:
            type: string
        price_note:
          type: string
          readOnly: true
        shows_likes:
          type: boolean
        shows_coupons:
          type: boolean
        languages:
          type: array
          items:
            $ref: '#/components/schemas/Language'
          readOnly: true
          description: The default is first.
        currency:
          type: string
          readOnly: true
        currency_decimals:
          type: integer
          readOnly: true
        time_zone:
          type: string
          readOnly: true
        home:
          type: array
          items:
            $ref: '#/components/schemas/HomeSection'
          readOnly: true
          description: The home page's sections, in order.
      required:
      - announcement
      - announcement_link
      - business_details
      - colours
      - currency
      - currency_decimals
      - dark_colours
      - dark_logo
      - footer_pages
      - home
      - icon
      - languages
      - logo
      - menu
      - name
      - price_note
      - shows_coupons
      - shows_likes
      - social_links
      - theme
      - time_zone
      - typeface
    Brought:
      type: object
      properties:
        announcement:
          type: integer
        subject:
          type: string
        sent:
          type: integer
        came:
          type: integer
          description: People who followed a link and pressed a button.
        ordered:
          type: integer
        paid:
          type: integer
        net_revenue:
          type: integer
          nullable: true
          description: Charges less refunds and lost disputes for these goods, with
            tax and without shipping. Null for staff who may not see orders.
      required:
      - announcement
      - came
      - net_revenue
      - ordered
      - paid
      - sent
      - subject
    BulkAdjustmentRequest:
      type: object
      properties:
        lines:
          type: array
          items:
            $ref: '#/components/schemas/StockChangeRequest'
        reason:
          type: string
          minLength: 1
          maxLength: 500
      required:
      - lines
      - reason
    BuyerGroup:
      type: object
      properties:
        name:
          type: string
          nullable: true
          description: Empty if not known. Null for the smaller groups together.
        buyers:
          type: integer
      required:
      - buyers
      - name
    BuyersEnum:
      enum:
      - anyone
      - account
      - verified
      type: string
      description: |-
        * `anyone` - Anyone, guests too
        * `account` - Customers with an account
        * `verified` - Accounts with a verified email address
    CandidateStatus:
      enum:
      - waiting
      - offered
      - bought
      - lapsed
      - lost
      type: string
      description: |-
        * `waiting` - Waiting
        * `offered` - Offered
        * `bought` - Bought
        * `lapsed` - Lapsed
        * `lost` - Lost
    CarryOutRequest:
      type: object
      properties:
        already_refunded:
          type: boolean
          nullable: true
          description: Needed while a refund made at the gateway is unexplained. True
            counts that refund against this one, and false pays this one as well.
        lines:
          type: array
          items:
            $ref: '#/components/schemas/LineUnitsRequest'
          description: Needed for a withdrawal that names its `items` in words.
        keep_tickets:
          type: boolean
          default: false
          description: Leave out the lines that are not shipped.
    Cart:
      type: object
      properties:
        lines:
          type: array
          items:
            $ref: '#/components/schemas/CartLine'
        total:
          type: integer
        currency:
          type: string
          readOnly: true
      required:
      - currency
      - lines
      - total
    CartCheckoutRequest:
      type: object
      properties:
        email:
          type: string
          format: email
          minLength: 1
          description: Required of a guest, and ignored otherwise.
          maxLength: 254
        subscribe:
          type: boolean
          nullable: true
          description: The buyer has ticked a box for news, and is mailed a link to
            confirm.
        terms_version:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          description: The version of the terms that the buyer was shown and accepted.
        coupon:
          type: string
          nullable: true
          maxLength: 64
        expected_total:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        address:
          allOf:
          - $ref: '#/components/schemas/AddressRequest'
          nullable: true
        billing_address:
          allOf:
          - $ref: '#/components/schemas/BillingAddressRequest'
          nullable: true
        shipping_method:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
        note:
          type: string
          nullable: true
          maxLength: 1000
        metadata:
          type: object
          additionalProperties: {}
          nullable: true
          description: Your own facts, as an object of up to 4096 bytes.
        expected_lines:
          type: array
          items:
            $ref: '#/components/schemas/LineRequest'
          description: What the buyer was shown. A cart that holds anything else is
            refused.
    CartLine:
      type: object
      properties:
        variant:
          type: integer
        product:
          type: integer
        title:
          type: string
        options:
          type: string
        quantity:
          type: integer
        unit_price:
          type: integer
        problem:
          type: string
          nullable: true
      required:
      - options
      - problem
      - product
      - quantity
      - title
      - unit_price
      - variant
    Challenge:
      type: object
      properties:
        parameters:
          type: object
          additionalProperties: {}
          description: In the format of ALTCHA version 2.
        signature:
          type: string
      required:
      - parameters
      - signature
    CheckedPromotion:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          description: Only staff see it.
          maxLength: 200
        percent_off:
          type: number
          format: double
          maximum: 100
          minimum: 0.01
          nullable: true
        amount_off:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          nullable: true
          description: Comes off each unit.
        products:
          type: array
          items:
            type: integer
        collections:
          type: array
          items:
            type: integer
        covers_everything:
          type: boolean
          title: Covers everything in the shop
        starts_at:
          type: string
          format: date-time
        ends_at:
          type: string
          format: date-time
        warnings:
          type: array
          items:
            type: string
          readOnly: true
          description: Such as of goods that would be free.
      required:
      - ends_at
      - id
      - name
      - percent_off
      - starts_at
      - warnings
    ClearFlagRequest:
      type: object
      properties:
        version:
          type: integer
          description: The one that you read. If there is a newer one, you get 409.
    Collection:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        slug:
          type: string
        title:
          type: string
          maxLength: 200
        description:
          type: string
          description: Sanitised HTML.
      required:
      - description
      - id
      - slug
      - title
    Confirmed:
      type: object
      properties:
        purpose:
          type: string
          description: '`news` or `reminder`.'
        title:
          type: string
          description: Of a reminder's sale. Empty once that has opened.
      required:
      - purpose
      - title
    Coupon:
      type: object
      properties:
        quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
        amount_off:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        percent_off:
          type: number
          format: double
          maximum: 1000
          minimum: 0
          exclusiveMaximum: true
          nullable: true
        free_shipping:
          type: boolean
        products:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
          maxItems: 1000
        collections:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
          maxItems: 1000
        min_subtotal:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        starts_at:
          type: string
          format: date-time
          nullable: true
        ends_at:
          type: string
          format: date-time
          nullable: true
        code:
          type: string
          pattern: ^[\w-]+$
          maxLength: 64
        single_use_codes:
          type: integer
          maximum: 100000
          minimum: 1
          nullable: true
          description: Makes a batch of so many codes, which `code` only names.
        covers_everything:
          type: boolean
          readOnly: true
        issued:
          type: integer
          readOnly: true
      required:
      - code
      - covers_everything
      - issued
    CouponRequest:
      type: object
      properties:
        quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
        amount_off:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        percent_off:
          type: number
          format: double
          maximum: 1000
          minimum: 0
          exclusiveMaximum: true
          nullable: true
        free_shipping:
          type: boolean
        products:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
          maxItems: 1000
        collections:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
          maxItems: 1000
        min_subtotal:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        starts_at:
          type: string
          format: date-time
          nullable: true
        ends_at:
          type: string
          format: date-time
          nullable: true
        code:
          type: string
          minLength: 1
          pattern: ^[\w-]+$
          maxLength: 64
        single_use_codes:
          type: integer
          maximum: 100000
          minimum: 1
          nullable: true
          description: Makes a batch of so many codes, which `code` only names.
      required:
      - code
    CouponStatus:
      enum:
      - available
      - used
      - expired
      type: string
      description: |-
        * `available` - available
        * `used` - used
        * `expired` - expired
    Delivery:
      type: object
      properties:
        needs_address:
          type: boolean
        needs_shipping_method:
          type: boolean
        shipping_methods:
          type: array
          items:
            $ref: '#/components/schemas/ShippingOption'
      required:
      - needs_address
      - needs_shipping_method
      - shipping_methods
    Dispute:
      type: object
      properties:
        reference:
          type: string
          maxLength: 255
        status:
          type: string
          description: '`open`, `won` or `lost`.'
        reason:
          type: string
        amount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        withdrawn:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        given_back:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        created_at:
          type: string
          format: date-time
      required:
      - amount
      - reference
      - status
    Drop:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        slug:
          type: string
        title:
          type: string
          maxLength: 200
        products:
          type: array
          items:
            type: integer
          readOnly: true
          description: Their ids, in the shop's order.
        starts_at:
          type: string
          format: date-time
        ends_at:
          type: string
          format: date-time
          nullable: true
        sale:
          allOf:
          - $ref: '#/components/schemas/SaleStateEnum'
          readOnly: true
        paused:
          type: boolean
        admit_per_minute:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          description: Turns the waiting room on, letting this many through.
        limit_per_customer:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          description: Units over all of the drop's products. Each product's own limit
            applies too.
        story:
          type: string
          description: Sanitised HTML.
        picture_url:
          type: string
          readOnly: true
        video_url:
          type: string
      required:
      - id
      - picture_url
      - products
      - sale
      - slug
      - starts_at
      - story
      - title
      - video_url
    EarlierDrop:
      type: object
      properties:
        drop:
          type: integer
        title:
          type: string
        starts_at:
          type: string
          format: date-time
        sold:
          type: integer
        unmet:
          type: integer
        queued:
          type: integer
        paid:
          type: integer
        net_revenue:
          type: integer
          nullable: true
          description: Charges less refunds and lost disputes for these goods, with
            tax and without shipping. Null for staff who may not see orders.
      required:
      - drop
      - net_revenue
      - paid
      - queued
      - sold
      - starts_at
      - title
      - unmet
    EarlyAccess:
      type: object
      properties:
        product:
          type: integer
        drop:
          type: integer
          nullable: true
          description: The code opens all of it.
        starts_at:
          type: string
          format: date-time
      required:
      - drop
      - product
      - starts_at
    EarlyAccessCodeRequest:
      type: object
      properties:
        code:
          type: string
          minLength: 1
          maxLength: 255
      required:
      - code
    EnterRaffleRequest:
      type: object
      properties:
        address:
          allOf:
          - $ref: '#/components/schemas/AddressRequest'
          nullable: true
        shipping_method:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
        variant:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      required:
      - variant
    Erased:
      type: object
      properties:
        erased:
          type: boolean
          description: False if the shop held nothing about them.
        orders:
          type: array
          items:
            type: integer
      required:
      - erased
      - orders
    Flag:
      type: object
      properties:
        flag:
          type: string
          description: '`refunded_outside`, `disputed`, or empty.'
        version:
          type: integer
          description: It grows when the gateway reports more.
        unexplained:
          type: integer
          description: What was refunded at the gateway, and not yet said to be for
            anything.
        refunds:
          type: array
          items:
            $ref: '#/components/schemas/OutsideRefund'
        disputes:
          type: array
          items:
            $ref: '#/components/schemas/Dispute'
      required:
      - disputes
      - flag
      - refunds
      - unexplained
      - version
    FooterPage:
      type: object
      properties:
        slug:
          type: string
        title:
          type: string
      required:
      - slug
      - title
    Funnel:
      type: object
      properties:
        reminded:
          type: integer
        queued:
          type: integer
        admitted:
          type: integer
        ordered:
          type: integer
        paid:
          type: integer
      required:
      - admitted
      - ordered
      - paid
      - queued
      - reminded
    Guest:
      type: object
      properties:
        token:
          type: string
          description: A bearer token. It ends after 30 days without use.
      required:
      - token
    HomeSection:
      type: object
      properties:
        kind:
          type: string
          description: '`campaign`, `next_drop`, `collection`, `text`, `products`,
            `past_drops`, `subscribe`'
        heading:
          type: string
          readOnly: true
        text:
          type: string
          readOnly: true
          description: Sanitised HTML.
        picture:
          type: string
          readOnly: true
        picture_alt:
          type: string
          readOnly: true
        button:
          type: string
          readOnly: true
        link:
          type: string
          readOnly: true
        collection:
          type: string
          nullable: true
          readOnly: true
          description: Its slug.
      required:
      - button
      - collection
      - heading
      - kind
      - link
      - picture
      - picture_alt
      - text
    Image:
      type: object
      properties:
        url:
          type: string
          maxLength: 2000
        alt:
          type: string
          title: Description
          maxLength: 512
      required:
      - url
    Invitations:
      type: object
      properties:
        mailed:
          type: integer
        to_mail:
          type: integer
          description: Invited subscribers who have yet to get theirs.
        left_out:
          type: integer
          description: Invited, but not subscribed, or bounced.
      required:
      - left_out
      - mailed
      - to_mail
    Invoice:
      type: object
      properties:
        number:
          type: string
          maxLength: 20
        kind:
          type: string
          description: '`invoice` or `credit_note`.'
        order:
          type: integer
        total:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        issued_at:
          type: string
          format: date-time
        pdf_url:
          type: string
          readOnly: true
          description: It takes the same token as this list.
      required:
      - issued_at
      - kind
      - number
      - order
      - pdf_url
      - tax
      - total
    JoinRequest:
      type: object
      properties:
        variant:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
          description: The size that they want, for the report.
    JoinWaitlistRequest:
      type: object
      properties:
        address:
          allOf:
          - $ref: '#/components/schemas/AddressRequest'
          nullable: true
        shipping_method:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
    Language:
      type: object
      properties:
        code:
          type: string
        name:
          type: string
      required:
      - code
      - name
    LedgerEntry:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        stock:
          type: integer
        variants:
          type: array
          items:
            $ref: '#/components/schemas/StockedVariant'
          description: Those that draw on this stock today.
        operation:
          $ref: '#/components/schemas/OperationEnum'
        quantity:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        changes:
          type: object
          additionalProperties:
            type: integer
          description: What it added to `total`, `reserved`, `sold` and `shipped`.
        cause:
          type: string
          description: An opaque reference, such as order:12.
          maxLength: 300
        actor:
          type: string
          maxLength: 254
        reason:
          type: string
          maxLength: 500
        created_at:
          type: string
          format: date-time
      required:
      - actor
      - cause
      - changes
      - id
      - operation
      - quantity
      - stock
      - variants
    Like:
      type: object
      properties:
        target_type:
          $ref: '#/components/schemas/TargetTypeEnum'
        target_id:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        name:
          type: string
        created_at:
          type: string
          format: date-time
      required:
      - name
      - target_id
      - target_type
    Liked:
      type: object
      properties:
        liked:
          type: boolean
        like_count:
          type: integer
      required:
      - like_count
      - liked
    LimitByEnum:
      enum:
      - email
      - phone
      - address
      type: string
      description: |-
        * `email` - Mailbox
        * `phone` - Phone number
        * `address` - Address
    LineRequest:
      type: object
      properties:
        quantity:
          type: integer
          maximum: 1000000
          minimum: 1
        variant:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      required:
      - quantity
      - variant
    LineUnits:
      type: object
      properties:
        quantity:
          type: integer
          maximum: 1000000
          minimum: 1
        line:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      required:
      - line
      - quantity
    LineUnitsRequest:
      type: object
      properties:
        quantity:
          type: integer
          maximum: 1000000
          minimum: 1
        line:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      required:
      - line
      - quantity
    Link:
      type: object
      properties:
        label:
          type: string
        url:
          type: string
          description: As staff typed it, so it may be a path.
      required:
      - label
      - url
    NewAnnouncementRequest:
      type: object
      properties:
        subject:
          type: string
          minLength: 1
          maxLength: 200
        body:
          type: string
          minLength: 1
          description: Plain text.
          maxLength: 10000
        drop:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
        tags:
          type: array
          items:
            type: string
            minLength: 1
          description: It goes to subscribers with any of them. With none, it goes
            to all.
          maxItems: 250
        send_at:
          type: string
          format: date-time
          nullable: true
          description: Null or past is now.
      required:
      - body
      - subject
    NewCancellationRequest:
      type: object
      properties:
        already_refunded:
          type: boolean
          nullable: true
          description: Needed while a refund made at the gateway is unexplained. True
            counts that refund against this one, and false pays this one as well.
        lines:
          type: array
          items:
            $ref: '#/components/schemas/LineUnitsRequest'
        reason:
          type: string
          default: ''
          maxLength: 500
      required:
      - lines
    NewCollectionRequest:
      type: object
      properties:
        title:
          type: string
          minLength: 1
          maxLength: 200
        slug:
          type: string
          minLength: 1
          maxLength: 200
          pattern: ^[-\w]+$
        description:
          type: string
          maxLength: 500000
        translations:
          type: object
          additionalProperties:
            type: object
            additionalProperties: {}
          description: 'By field and then by language, such as `{"title": {"de": "Hemd"}}`.
            A change keeps the texts that it does not name, and removes those that
            it gives as empty.'
        published:
          type: boolean
        products:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
          description: Replaces the list, in this order.
      required:
      - slug
      - title
    NewDropRequest:
      type: object
      properties:
        title:
          type: string
          minLength: 1
          maxLength: 200
        slug:
          type: string
          minLength: 1
          maxLength: 200
          pattern: ^[-\w]+$
        products:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
          maxItems: 200
          minItems: 1
        publish_drafts:
          type: boolean
          description: Publishes those of its products that are drafts.
        starts_at:
          type: string
          format: date-time
        ends_at:
          type: string
          format: date-time
          nullable: true
        announced_at:
          type: string
          format: date-time
          nullable: true
        paused:
          type: boolean
        admit_per_minute:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        limit_per_customer:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        story:
          type: string
          maxLength: 500000
        translations:
          type: object
          additionalProperties:
            type: object
            additionalProperties: {}
          description: 'By field and then by language, such as `{"title": {"de": "Hemd"}}`.
            A change keeps the texts that it does not name, and removes those that
            it gives as empty.'
        picture_url:
          type: string
          maxLength: 2000
        video_url:
          type: string
          maxLength: 2000
      required:
      - products
      - starts_at
      - title
    NewEarlyAccessRequest:
      type: object
      properties:
        starts_at:
          type: string
          format: date-time
        emails:
          type: array
          items:
            type: string
          description: Up to 10,000 addresses. One text may hold many.
        tags:
          type: array
          items:
            type: string
            minLength: 1
          description: Invites the customers who have any of these, however many they
            are.
          maxItems: 250
        past_buyers:
          type: boolean
        code:
          type: string
          maxLength: 64
        units:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
      required:
      - starts_at
    NewImageRequest:
      type: object
      properties:
        url:
          type: string
          format: uri
          minLength: 1
          maxLength: 2000
        alt:
          type: string
          maxLength: 512
      required:
      - url
    NewOrderRequest:
      type: object
      properties:
        terms_version:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          description: The version of the terms that the buyer was shown and accepted.
        coupon:
          type: string
          nullable: true
          maxLength: 64
        expected_total:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        address:
          allOf:
          - $ref: '#/components/schemas/AddressRequest'
          nullable: true
        billing_address:
          allOf:
          - $ref: '#/components/schemas/BillingAddressRequest'
          nullable: true
        shipping_method:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
        note:
          type: string
          nullable: true
          maxLength: 1000
        metadata:
          type: object
          additionalProperties: {}
          nullable: true
          description: Your own facts, as an object of up to 4096 bytes.
        lines:
          type: array
          items:
            $ref: '#/components/schemas/LineRequest'
      required:
      - lines
    NewPartRequest:
      type: object
      properties:
        variant:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
        quantity:
          type: integer
          maximum: 1000
          minimum: 1
          default: 1
      required:
      - variant
    NewProductRequest:
      type: object
      properties:
        title:
          type: string
          minLength: 1
          maxLength: 255
        handle:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[-\w]+$
        description:
          type: string
          maxLength: 500000
        translations:
          type: object
          additionalProperties:
            type: object
            additionalProperties: {}
          description: 'By field and then by language, such as `{"title": {"de": "Hemd"}}`.
            A change keeps the texts that it does not name, and removes those that
            it gives as empty.'
        brand:
          type: string
          nullable: true
          description: A name. A new one makes the brand.
          maxLength: 255
        category:
          type: string
          maxLength: 255
        tags:
          type: string
          maxLength: 10000
        images:
          type: array
          items:
            $ref: '#/components/schemas/NewImageRequest'
        status:
          $ref: '#/components/schemas/ProductStatus'
        published:
          type: boolean
          description: Short for a status.
        paused:
          type: boolean
        sale_starts_at:
          type: string
          format: date-time
          nullable: true
        sale_ends_at:
          type: string
          format: date-time
          nullable: true
        limit_per_customer:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        admit_per_minute:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        buyers:
          nullable: true
          description: |-
            Null for the default.

            * `anyone` - Anyone, guests too
            * `account` - Customers with an account
            * `verified` - Accounts with a verified email address
          oneOf:
          - $ref: '#/components/schemas/BuyersEnum'
          - $ref: '#/components/schemas/NullEnum'
        limit_by:
          type: array
          items:
            $ref: '#/components/schemas/LimitByEnum'
          description: Accounts that share one of these count as one person.
        limit_per_order:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        max_abandoned_holds:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        abandoned_wait_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
        waitlist:
          type: boolean
        offer_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
        ships_on:
          type: string
          format: date
          nullable: true
          description: For new orders only. staff/products/{id}/ship-date/ moves earlier
            ones too.
        variants:
          type: array
          items:
            $ref: '#/components/schemas/NewVariantRequest'
      required:
      - title
      - variants
    NewPromotionRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 200
        percent_off:
          type: string
          format: decimal
          pattern: ^-?\d{0,3}(?:\.\d{0,2})?$
          nullable: true
        amount_off:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
          description: Off each unit.
        products:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
        collections:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
        covers_everything:
          type: boolean
          description: Unless given, true for one that you leave with neither list.
        starts_at:
          type: string
          format: date-time
        ends_at:
          type: string
          format: date-time
      required:
      - ends_at
      - name
      - starts_at
    NewRaffleRequest:
      type: object
      properties:
        entries_open_at:
          type: string
          format: date-time
          description: A new raffle opens now without it.
        entries_close_at:
          type: string
          format: date-time
        pay_within_seconds:
          type: integer
          minimum: 1
        product:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      required:
      - entries_close_at
      - pay_within_seconds
      - product
    NewRefundRequest:
      type: object
      properties:
        already_refunded:
          type: boolean
          nullable: true
          description: Needed while a refund made at the gateway is unexplained. True
            counts that refund against this one, and false pays this one as well.
        amount:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          format: int64
        reason:
          type: string
          minLength: 1
          maxLength: 500
        despite_failed_refund:
          type: boolean
          default: false
          description: Needed while a failed refund is owed, which then stays owed.
      required:
      - amount
      - reason
    NewReminderRequest:
      type: object
      properties:
        variants:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
          description: The sizes that they are after, for the drop's report.
          maxItems: 2048
    NewReplacementRequest:
      type: object
      properties:
        lines:
          type: array
          items:
            $ref: '#/components/schemas/LineRequest'
        reason:
          type: string
          minLength: 1
          maxLength: 500
      required:
      - lines
      - reason
    NewReturnRequest:
      type: object
      properties:
        lines:
          type: array
          items:
            $ref: '#/components/schemas/ReturnedUnitsRequest'
        reason:
          type: string
          default: ''
          maxLength: 500
      required:
      - lines
    NewShipDateRequest:
      type: object
      properties:
        ships_on:
          type: string
          format: date
          description: Today or later, in the shop's time zone.
        notify:
          type: boolean
          description: Mail the buyers who have paid.
        message:
          type: string
          description: For that mail.
          maxLength: 2000
      required:
      - ships_on
    NewShipmentRequest:
      type: object
      properties:
        carrier:
          type: string
          nullable: true
          maxLength: 50
        tracking_number:
          type: string
          nullable: true
          maxLength: 100
        despite_flag:
          type: boolean
          default: false
          description: Go ahead although the order has a `flag`.
        lines:
          type: array
          items:
            $ref: '#/components/schemas/LineUnitsRequest'
      required:
      - lines
    NewShippingMethodRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 100
        translations:
          type: object
          additionalProperties:
            type: object
            additionalProperties: {}
          description: 'By field and then by language, such as `{"title": {"de": "Hemd"}}`.
            A change keeps the texts that it does not name, and removes those that
            it gives as empty.'
        price:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          description: Not used while there are weight bands.
        countries:
          type: array
          items:
            type: string
            minLength: 2
            maxLength: 2
          maxItems: 300
        free_above:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        requires_phone:
          type: boolean
        carrier:
          type: string
          maxLength: 50
        weight_bands:
          type: array
          items:
            $ref: '#/components/schemas/WeightBandRequest'
        surcharges:
          type: array
          items:
            $ref: '#/components/schemas/SurchargeRequest'
      required:
      - name
      - price
    NewStaffNoteRequest:
      type: object
      properties:
        text:
          type: string
          minLength: 1
          maxLength: 2000
      required:
      - text
    NewSubscriberRequest:
      type: object
      properties:
        email:
          type: string
          format: email
          minLength: 1
          maxLength: 254
      required:
      - email
    NewSwapRequest:
      type: object
      properties:
        line:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
        variant:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      required:
      - line
      - variant
    NewTaxRateRequest:
      type: object
      properties:
        country:
          type: string
          minLength: 2
          maxLength: 2
        region:
          type: string
          nullable: true
          maxLength: 100
        postal_prefix:
          type: string
          nullable: true
          maxLength: 20
        tax_class:
          type: string
          nullable: true
          description: Empty for the standard rate.
          maxLength: 50
        percent:
          type: string
          format: decimal
          pattern: ^-?\d{0,3}(?:\.\d{0,4})?$
        included:
          type: boolean
        on_shipping:
          type: boolean
        deducted_for_exports:
          type: boolean
          description: Buyers in places with no rate pay prices without this tax.
      required:
      - country
      - percent
    NewVariantRequest:
      type: object
      properties:
        price:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
        compare_at_price:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        sku:
          type: string
          maxLength: 255
        barcode:
          type: string
          maxLength: 255
        hs_code:
          type: string
          description: For customs. It is stored without dots and spaces.
          maxLength: 20
        origin_country:
          type: string
          description: 'For customs: an ISO 3166-1 alpha-2 code.'
          maxLength: 2
        options:
          type: object
          additionalProperties:
            type: string
            minLength: 1
            maxLength: 255
        weight_grams:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
        taxable:
          type: boolean
        tax_class:
          type: string
          description: Empty for the standard one.
          maxLength: 50
        requires_shipping:
          type: boolean
        image_url:
          oneOf:
          - type: string
            format: uri
            maxLength: 2000
          - type: string
            maxLength: 0
        parts:
          type: array
          items:
            $ref: '#/components/schemas/NewPartRequest'
          description: All that goes into a set, which has these in place of `stock`.
        stock:
          type: integer
          maximum: 1000000000000
          minimum: 0
          format: int64
          nullable: true
          description: Null for not counted. Required unless there are `parts`.
      required:
      - price
    NewWithdrawalRequest:
      type: object
      properties:
        lines:
          type: array
          items:
            $ref: '#/components/schemas/LineUnitsRequest'
          description: Leave it out to withdraw from everything.
        name:
          type: string
          default: ''
          maxLength: 100
    NullEnum:
      enum:
      - null
    OperationEnum:
      enum:
      - reserve
      - release
      - confirm
      - unsell
      - ship
      - restock
      - adjust
      type: string
      description: |-
        * `reserve` - Reserve
        * `release` - Release
        * `confirm` - Confirm
        * `unsell` - Unsell
        * `ship` - Ship
        * `restock` - Restock
        * `adjust` - Adjust
    Order:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        request_id:
          type: string
          maxLength: 255
        status:
          $ref: '#/components/schemas/OrderStatus'
        currency:
          type: string
          maxLength: 3
        lines:
          type: array
          items:
            $ref: '#/components/schemas/OrderLine'
        subtotal:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        discount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        shipping:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        total:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax_included:
          type: boolean
        taxes:
          type: array
          items:
            $ref: '#/components/schemas/TaxAtRate'
          description: The total at each rate, the highest first.
        coupon:
          type: string
        shipping_method_name:
          type: string
          title: Shipping method
          maxLength: 100
        refunded:
          type: integer
        address:
          allOf:
          - $ref: '#/components/schemas/Address'
          nullable: true
        tracking_number:
          type: string
          maxLength: 100
        payments:
          type: array
          items:
            $ref: '#/components/schemas/Payment'
        refunds:
          type: array
          items:
            $ref: '#/components/schemas/Refund'
        redirect_url:
          type: string
          nullable: true
        created_at:
          type: string
          format: date-time
        updated_at:
          type: string
          format: date-time
        expires_at:
          type: string
          format: date-time
        note:
          type: string
        metadata:
          type: object
          additionalProperties: {}
        origin:
          type: string
          description: '`raffle`, `waitlist`, `reship` or `exchange` if the shop made
            it. Else empty.'
        needs_address:
          type: boolean
          description: It cannot be paid until it has one.
        shipments:
          type: array
          items:
            $ref: '#/components/schemas/Shipment'
          readOnly: true
        terms_version:
          type: integer
          readOnly: true
          nullable: true
        terms_accepted_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        billing_address:
          allOf:
          - $ref: '#/components/schemas/BillingAddress'
          nullable: true
      required:
      - address
      - billing_address
      - coupon
      - currency
      - expires_at
      - id
      - lines
      - metadata
      - needs_address
      - origin
      - payments
      - redirect_url
      - refunded
      - refunds
      - request_id
      - shipments
      - subtotal
      - taxes
      - terms_accepted_at
      - terms_version
      - total
    OrderLine:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        variant:
          type: integer
        title:
          type: string
          maxLength: 255
        options:
          type: string
        sku:
          type: string
          maxLength: 255
        quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        unit_price:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        discount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        total:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        taxable:
          type: boolean
        requires_shipping:
          type: boolean
        ships_on:
          type: string
          format: date
          nullable: true
        tax_class:
          type: string
          maxLength: 50
        shipped_quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        cancelled_quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        returned_quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        lost_quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        parts:
          type: array
          items:
            $ref: '#/components/schemas/OrderPart'
          description: 'Only on a set: the lines of what it is made of, for all its
            units.'
      required:
      - id
      - options
      - quantity
      - title
      - total
      - unit_price
      - variant
    OrderPart:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        variant:
          type: integer
        title:
          type: string
          maxLength: 255
        options:
          type: string
        sku:
          type: string
          maxLength: 255
        quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        unit_price:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        discount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        total:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        taxable:
          type: boolean
        requires_shipping:
          type: boolean
        ships_on:
          type: string
          format: date
          nullable: true
        tax_class:
          type: string
          maxLength: 50
        shipped_quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        cancelled_quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        returned_quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        lost_quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
      required:
      - id
      - options
      - quantity
      - title
      - total
      - unit_price
      - variant
    OrderStatus:
      enum:
      - pending
      - paid
      - packing
      - shipped
      - cancelled
      - expired
      type: string
      description: |-
        * `pending` - Pending
        * `paid` - Paid
        * `packing` - Packing
        * `shipped` - Shipped
        * `cancelled` - Cancelled
        * `expired` - Expired
    OrderToPlaceRequest:
      type: object
      properties:
        email:
          type: string
          format: email
          minLength: 1
          description: Required of a guest, and ignored otherwise.
          maxLength: 254
        subscribe:
          type: boolean
          nullable: true
          description: The buyer has ticked a box for news, and is mailed a link to
            confirm.
        terms_version:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          description: The version of the terms that the buyer was shown and accepted.
        coupon:
          type: string
          nullable: true
          maxLength: 64
        expected_total:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        address:
          allOf:
          - $ref: '#/components/schemas/AddressRequest'
          nullable: true
        billing_address:
          allOf:
          - $ref: '#/components/schemas/BillingAddressRequest'
          nullable: true
        shipping_method:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
        note:
          type: string
          nullable: true
          maxLength: 1000
        metadata:
          type: object
          additionalProperties: {}
          nullable: true
          description: Your own facts, as an object of up to 4096 bytes.
        lines:
          type: array
          items:
            $ref: '#/components/schemas/LineRequest'
      required:
      - lines
    OutsideRefund:
      type: object
      properties:
        id:
          type: string
          format: uuid
          readOnly: true
        reference:
          type: string
          title: Gateway reference
          maxLength: 255
        status:
          $ref: '#/components/schemas/TransferStatus'
        amount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        created_at:
          type: string
          format: date-time
      required:
      - amount
      - id
    OwnCoupon:
      type: object
      properties:
        code:
          type: string
        status:
          allOf:
          - $ref: '#/components/schemas/CouponStatus'
          default: available
        amount_off:
          type: integer
          nullable: true
        percent_off:
          type: number
          format: double
          nullable: true
        free_shipping:
          type: boolean
        covers_everything:
          type: boolean
        products:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
          description: Only those that are public.
        collections:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
        min_subtotal:
          type: integer
          nullable: true
        ends_at:
          type: string
          format: date-time
          nullable: true
      required:
      - amount_off
      - code
      - collections
      - covers_everything
      - ends_at
      - free_shipping
      - min_subtotal
      - percent_off
      - products
    OwnEntry:
      type: object
      properties:
        variant:
          type: integer
        status:
          $ref: '#/components/schemas/CandidateStatus'
        order:
          type: integer
          nullable: true
          description: The order to pay, once a unit is offered.
        product:
          type: integer
        title:
          type: string
          nullable: true
          readOnly: true
          description: Null while it is not on show.
        pay_by:
          type: string
          format: date-time
          nullable: true
          description: Null unless `offered`.
        needs_address:
          type: boolean
          readOnly: true
          description: '`PATCH` the order with an address before paying.'
        created_at:
          type: string
          format: date-time
        ticket:
          type: string
        rank:
          type: integer
          nullable: true
          description: From 1, over all sizes. Null until the draw.
        raffle:
          type: integer
        entries_close_at:
          type: string
          format: date-time
        can_withdraw:
          type: boolean
          readOnly: true
        called_off:
          type: boolean
        removed:
          type: boolean
          readOnly: true
          description: By staff.
      required:
      - called_off
      - can_withdraw
      - created_at
      - entries_close_at
      - needs_address
      - order
      - pay_by
      - product
      - raffle
      - rank
      - removed
      - status
      - ticket
      - title
      - variant
    OwnPlace:
      type: object
      properties:
        variant:
          type: integer
        status:
          $ref: '#/components/schemas/CandidateStatus'
        order:
          type: integer
          nullable: true
          description: The order to pay, once a unit is offered.
        product:
          type: integer
        title:
          type: string
          nullable: true
          readOnly: true
          description: Null while it is not on show.
        pay_by:
          type: string
          format: date-time
          nullable: true
          description: Null unless `offered`.
        needs_address:
          type: boolean
          readOnly: true
          description: '`PATCH` the order with an address before paying.'
        created_at:
          type: string
          format: date-time
        position:
          type: integer
          nullable: true
          description: 1 is next. Null unless `waiting`.
      required:
      - created_at
      - needs_address
      - order
      - pay_by
      - position
      - product
      - status
      - title
      - variant
    PackRequest:
      type: object
      properties:
        despite_flag:
          type: boolean
          default: false
          description: Go ahead although the order has a `flag`.
    Page:
      type: object
      properties:
        slug:
          type: string
        title:
          type: string
          maxLength: 200
        body:
          type: string
          description: Sanitised HTML.
        role:
          type: string
          description: '`terms`, `privacy` or empty.'
        in_footer:
          type: boolean
          title: Link from the footer
        position:
          type: integer
          maximum: 32767
          minimum: 0
          nullable: true
          title: Position in the footer
        updated_at:
          type: string
          format: date-time
          readOnly: true
          title: Updated
      required:
      - body
      - role
      - slug
      - title
      - updated_at
    PaginatedAnnouncementList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Announcement'
    PaginatedBrandList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Brand'
    PaginatedCollectionList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Collection'
    PaginatedCouponList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Coupon'
    PaginatedDropList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Drop'
    PaginatedInvoiceList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Invoice'
    PaginatedLedgerEntryList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/LedgerEntry'
    PaginatedLikeList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Like'
    PaginatedOrderList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Order'
    PaginatedOwnCouponList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/OwnCoupon'
    PaginatedOwnEntryList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/OwnEntry'
    PaginatedOwnPlaceList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/OwnPlace'
    PaginatedPageList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Page'
    PaginatedProductList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Product'
    PaginatedPromotionList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Promotion'
    PaginatedRaffleList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Raffle'
    PaginatedReminderList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Reminder'
    PaginatedReturnList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Return'
    PaginatedShippingMethodList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/ShippingMethod'
    PaginatedSingleUseCodeList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/SingleUseCode'
    PaginatedStaffCollectionList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/StaffCollection'
    PaginatedStaffDropList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/StaffDrop'
    PaginatedStaffNoteList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/StaffNote'
    PaginatedStaffOrderList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/StaffOrder'
        as_of:
          type: string
          format: date-time
          description: Send this as `updated_since` in your next round.
    PaginatedStaffProductList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/StaffProduct'
    PaginatedStaffRaffleEntryList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/StaffRaffleEntry'
    PaginatedStaffShippingMethodList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/StaffShippingMethod'
    PaginatedStaffSubscriberList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/StaffSubscriber'
    PaginatedTaxRateList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/TaxRate'
    PaginatedTicketList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Ticket'
    PaginatedVariantStockList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/VariantStock'
        as_of:
          type: string
          format: date-time
          description: Send this as `updated_since` in your next round.
    PaginatedWithdrawalList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Withdrawal'
    PatchedAnnouncementChangeRequest:
      type: object
      properties:
        subject:
          type: string
          minLength: 1
          maxLength: 200
        body:
          type: string
          minLength: 1
          description: Plain text.
          maxLength: 10000
        drop:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
        tags:
          type: array
          items:
            type: string
            minLength: 1
          description: It goes to subscribers with any of them. With none, it goes
            to all.
          maxItems: 250
        send_at:
          type: string
          format: date-time
          nullable: true
          description: Null or past is now.
    PatchedCollectionChangeRequest:
      type: object
      properties:
        title:
          type: string
          minLength: 1
          maxLength: 200
        slug:
          type: string
          minLength: 1
          maxLength: 200
          pattern: ^[-\w]+$
        description:
          type: string
          maxLength: 500000
        translations:
          type: object
          additionalProperties:
            type: object
            additionalProperties: {}
          description: 'By field and then by language, such as `{"title": {"de": "Hemd"}}`.
            A change keeps the texts that it does not name, and removes those that
            it gives as empty.'
        published:
          type: boolean
        products:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
          description: Replaces the list, in this order.
    PatchedCouponTermsRequest:
      type: object
      properties:
        quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
        amount_off:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        percent_off:
          type: number
          format: double
          maximum: 1000
          minimum: 0
          exclusiveMaximum: true
          nullable: true
        free_shipping:
          type: boolean
        products:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
          maxItems: 1000
        collections:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
          maxItems: 1000
        min_subtotal:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        starts_at:
          type: string
          format: date-time
          nullable: true
        ends_at:
          type: string
          format: date-time
          nullable: true
    PatchedDropChangeRequest:
      type: object
      properties:
        title:
          type: string
          minLength: 1
          maxLength: 200
        slug:
          type: string
          minLength: 1
          maxLength: 200
          pattern: ^[-\w]+$
        products:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
          description: Replaces the list. Those that are left out become drafts.
          maxItems: 200
          minItems: 1
        publish_drafts:
          type: boolean
          description: Publishes those of its products that are drafts.
        starts_at:
          type: string
          format: date-time
        ends_at:
          type: string
          format: date-time
          nullable: true
        announced_at:
          type: string
          format: date-time
          nullable: true
        paused:
          type: boolean
        admit_per_minute:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        limit_per_customer:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        story:
          type: string
          maxLength: 500000
        translations:
          type: object
          additionalProperties:
            type: object
            additionalProperties: {}
          description: 'By field and then by language, such as `{"title": {"de": "Hemd"}}`.
            A change keeps the texts that it does not name, and removes those that
            it gives as empty.'
        picture_url:
          type: string
          maxLength: 2000
        video_url:
          type: string
          maxLength: 2000
    PatchedOrderAddressRequest:
      type: object
      properties:
        address:
          $ref: '#/components/schemas/AddressRequest'
        shipping_method:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
    PatchedProductChangeRequest:
      type: object
      properties:
        title:
          type: string
          minLength: 1
          maxLength: 255
        handle:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[-\w]+$
        description:
          type: string
          maxLength: 500000
        translations:
          type: object
          additionalProperties:
            type: object
            additionalProperties: {}
          description: 'By field and then by language, such as `{"title": {"de": "Hemd"}}`.
            A change keeps the texts that it does not name, and removes those that
            it gives as empty.'
        brand:
          type: string
          nullable: true
          description: A name. A new one makes the brand.
          maxLength: 255
        category:
          type: string
          maxLength: 255
        tags:
          type: string
          maxLength: 10000
        images:
          type: array
          items:
            $ref: '#/components/schemas/NewImageRequest'
        status:
          $ref: '#/components/schemas/ProductStatus'
        published:
          type: boolean
          description: Short for a status.
        paused:
          type: boolean
        sale_starts_at:
          type: string
          format: date-time
          nullable: true
        sale_ends_at:
          type: string
          format: date-time
          nullable: true
        limit_per_customer:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        admit_per_minute:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        buyers:
          nullable: true
          description: |-
            Null for the default.

            * `anyone` - Anyone, guests too
            * `account` - Customers with an account
            * `verified` - Accounts with a verified email address
          oneOf:
          - $ref: '#/components/schemas/BuyersEnum'
          - $ref: '#/components/schemas/NullEnum'
        limit_by:
          type: array
          items:
            $ref: '#/components/schemas/LimitByEnum'
          description: Accounts that share one of these count as one person.
        limit_per_order:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        max_abandoned_holds:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        abandoned_wait_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
        waitlist:
          type: boolean
        offer_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
        ships_on:
          type: string
          format: date
          nullable: true
          description: For new orders only. staff/products/{id}/ship-date/ moves earlier
            ones too.
    PatchedPromotionChangeRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 200
        percent_off:
          type: string
          format: decimal
          pattern: ^-?\d{0,3}(?:\.\d{0,2})?$
          nullable: true
        amount_off:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
          description: Off each unit.
        products:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
        collections:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
        covers_everything:
          type: boolean
          description: Unless given, true for one that you leave with neither list.
        starts_at:
          type: string
          format: date-time
        ends_at:
          type: string
          format: date-time
    PatchedRaffleTimesRequest:
      type: object
      properties:
        entries_open_at:
          type: string
          format: date-time
          description: A new raffle opens now without it.
        entries_close_at:
          type: string
          format: date-time
        pay_within_seconds:
          type: integer
          minimum: 1
    PatchedShippingMethodChangeRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 100
        translations:
          type: object
          additionalProperties:
            type: object
            additionalProperties: {}
          description: 'By field and then by language, such as `{"title": {"de": "Hemd"}}`.
            A change keeps the texts that it does not name, and removes those that
            it gives as empty.'
        price:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          description: Not used while there are weight bands.
        countries:
          type: array
          items:
            type: string
            minLength: 2
            maxLength: 2
          maxItems: 300
        free_above:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        requires_phone:
          type: boolean
        carrier:
          type: string
          maxLength: 50
        weight_bands:
          type: array
          items:
            $ref: '#/components/schemas/WeightBandRequest'
        surcharges:
          type: array
          items:
            $ref: '#/components/schemas/SurchargeRequest'
    PatchedStaffAddressRequest:
      type: object
      properties:
        address:
          $ref: '#/components/schemas/AddressRequest'
        keep_total:
          type: boolean
          default: false
          description: Accept an address whose shipping or tax would differ.
    PatchedSubscriberChangesRequest:
      type: object
      properties:
        name:
          type: string
          maxLength: 255
        tags:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 250
        status:
          allOf:
          - $ref: '#/components/schemas/SubscriptionStatus'
          description: |-
            It can only become `unsubscribed`.

            * `pending` - Not confirmed
            * `subscribed` - Subscribed
            * `not_subscribed` - Not subscribed
            * `unsubscribed` - Unsubscribed
        bounce:
          type: string
          nullable: true
          description: Null clears it.
    PatchedTaxRateChangeRequest:
      type: object
      properties:
        country:
          type: string
          minLength: 2
          maxLength: 2
        region:
          type: string
          nullable: true
          maxLength: 100
        postal_prefix:
          type: string
          nullable: true
          maxLength: 20
        tax_class:
          type: string
          nullable: true
          description: Empty for the standard rate.
          maxLength: 50
        percent:
          type: string
          format: decimal
          pattern: ^-?\d{0,3}(?:\.\d{0,4})?$
        included:
          type: boolean
        on_shipping:
          type: boolean
        deducted_for_exports:
          type: boolean
          description: Buyers in places with no rate pay prices without this tax.
    PatchedTrackingRequest:
      type: object
      properties:
        carrier:
          type: string
          nullable: true
          maxLength: 50
        tracking_number:
          type: string
          nullable: true
          maxLength: 100
    PatchedVariantChangeRequest:
      type: object
      properties:
        price:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
        compare_at_price:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        sku:
          type: string
          maxLength: 255
        barcode:
          type: string
          maxLength: 255
        hs_code:
          type: string
          description: For customs. It is stored without dots and spaces.
          maxLength: 20
        origin_country:
          type: string
          description: 'For customs: an ISO 3166-1 alpha-2 code.'
          maxLength: 2
        options:
          type: object
          additionalProperties:
            type: string
            minLength: 1
            maxLength: 255
        weight_grams:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
        taxable:
          type: boolean
        tax_class:
          type: string
          description: Empty for the standard one.
          maxLength: 50
        requires_shipping:
          type: boolean
        image_url:
          oneOf:
          - type: string
            format: uri
            maxLength: 2000
          - type: string
            maxLength: 0
        parts:
          type: array
          items:
            $ref: '#/components/schemas/NewPartRequest'
          description: All that goes into a set, which has these in place of `stock`.
    PayRequest:
      type: object
      description: Describes the sandbox's body. Other gateways read their own keys.
      properties:
        terms_version:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          description: The version of the terms that the buyer was shown and accepted.
        gateway:
          type: string
          minLength: 1
          description: One of `payment-methods/`.
        token:
          type: string
          minLength: 1
    Payment:
      type: object
      properties:
        id:
          type: string
          format: uuid
          readOnly: true
        gateway:
          type: string
          maxLength: 255
        status:
          $ref: '#/components/schemas/TransferStatus'
        amount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax_free:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        failure_reason:
          type: string
        created_at:
          type: string
          format: date-time
      required:
      - amount
      - gateway
      - id
    PaymentMethod:
      type: object
      properties:
        gateway:
          type: string
          description: What `pay/` takes.
        name:
          type: string
        methods:
          type: object
          additionalProperties:
            type: string
          description: The label of each method that buyers can pick on the gateway's
            page.
      required:
      - gateway
      - methods
      - name
    PaymentMethods:
      type: object
      description: Shaped like other lists, though it has only one page.
      properties:
        next:
          type: string
          format: uri
          nullable: true
        previous:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/PaymentMethod'
      required:
      - next
      - previous
      - results
    PersonRequest:
      type: object
      properties:
        email:
          type: string
          format: email
          minLength: 1
          maxLength: 254
      required:
      - email
    PhotoUploadRequest:
      type: object
      properties:
        file:
          type: string
          format: binary
          description: A JPEG, PNG, WebP or HEIC picture of up to 25 MB.
        alt:
          type: string
          maxLength: 512
      required:
      - file
    Picture:
      type: object
      properties:
        url:
          type: string
        width:
          type: integer
        height:
          type: integer
      required:
      - height
      - url
      - width
    Product:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        handle:
          type: string
        title:
          type: string
          maxLength: 255
        description:
          type: string
          description: Sanitised HTML.
        brand:
          allOf:
          - $ref: '#/components/schemas/Brand'
          nullable: true
        category:
          type: string
          maxLength: 255
        tags:
          type: string
          description: Separated by commas.
        like_count:
          type: integer
          readOnly: true
        currency:
          type: string
          readOnly: true
        option_names:
          type: array
          items:
            type: string
        variants:
          type: array
          items:
            $ref: '#/components/schemas/Variant'
        images:
          type: array
          items:
            $ref: '#/components/schemas/Image'
        sale_state:
          allOf:
          - $ref: '#/components/schemas/SaleStateEnum'
          readOnly: true
        sale_starts_at:
          type: string
          format: date-time
          nullable: true
        sale_ends_at:
          type: string
          format: date-time
          nullable: true
        limit_per_customer:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: Units over all variants and orders, unpaid ones too.
        admit_per_minute:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: Turns the waiting room on, letting this many through.
        buyers:
          allOf:
          - $ref: '#/components/schemas/BuyersEnum'
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
        limit_by:
          type: array
          items:
            $ref: '#/components/schemas/LimitByEnum'
          title: Count as one person
          description: Accounts that share one of these have one limit, and one raffle
            entry. An empty limit per customer then becomes 1.
        limit_per_order:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          description: Units over all variants in one order.
        max_abandoned_holds:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          title: Abandoned holds before a wait
          description: Someone who leaves this many orders unpaid must wait before
            the next.
        abandoned_wait_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
          title: That wait, in seconds
        waitlist:
          type: boolean
          description: People may wait for a size that is gone. Units that come back
            go to them.
        offer_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
          title: Seconds to pay for a waitlist's offer
        ships_on:
          type: string
          format: date
          nullable: true
          title: Pre-order ships on
          description: Until this day, what is ordered is a pre-order and stays off
            the pick list.
        drop:
          type: integer
          nullable: true
          description: The drop whose times and queue it has.
      required:
      - brand
      - buyers
      - created_at
      - currency
      - description
      - drop
      - handle
      - id
      - images
      - like_count
      - option_names
      - sale_state
      - title
      - variants
    ProductStatus:
      enum:
      - draft
      - published
      - archived
      - in_sets
      type: string
      description: |-
        * `draft` - Draft
        * `published` - Published
        * `archived` - Archived
        * `in_sets` - Only in sets
    Promotion:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          description: Only staff see it.
          maxLength: 200
        percent_off:
          type: number
          format: double
          maximum: 100
          minimum: 0.01
          nullable: true
        amount_off:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          nullable: true
          description: Comes off each unit.
        products:
          type: array
          items:
            type: integer
        collections:
          type: array
          items:
            type: integer
        covers_everything:
          type: boolean
          title: Covers everything in the shop
        starts_at:
          type: string
          format: date-time
        ends_at:
          type: string
          format: date-time
      required:
      - ends_at
      - id
      - name
      - percent_off
      - starts_at
    QuantityRequest:
      type: object
      properties:
        quantity:
          type: integer
          maximum: 1000000
          minimum: 1
      required:
      - quantity
    Quote:
      type: object
      properties:
        currency:
          type: string
          maxLength: 3
        lines:
          type: array
          items:
            $ref: '#/components/schemas/QuoteLine'
        subtotal:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        discount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        shipping:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        total:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax_included:
          type: boolean
        taxes:
          type: array
          items:
            $ref: '#/components/schemas/TaxAtRate'
          description: The total at each rate, the highest first.
        coupon:
          type: string
        shipping_method_name:
          type: string
          title: Shipping method
          maxLength: 100
      required:
      - coupon
      - currency
      - lines
      - subtotal
      - taxes
      - total
    QuoteLine:
      type: object
      properties:
        variant:
          type: integer
        title:
          type: string
          maxLength: 255
        options:
          type: string
        sku:
          type: string
          maxLength: 255
        quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        unit_price:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        discount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        total:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        taxable:
          type: boolean
        requires_shipping:
          type: boolean
        ships_on:
          type: string
          format: date
          nullable: true
        tax_class:
          type: string
          maxLength: 50
        parts:
          type: array
          items:
            $ref: '#/components/schemas/QuotePart'
          description: 'Only on a set: the lines of what it is made of, for all its
            units.'
      required:
      - options
      - quantity
      - title
      - total
      - unit_price
      - variant
    QuotePart:
      type: object
      properties:
        variant:
          type: integer
        title:
          type: string
          maxLength: 255
        options:
          type: string
        sku:
          type: string
          maxLength: 255
        quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        unit_price:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        discount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        total:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        taxable:
          type: boolean
        requires_shipping:
          type: boolean
        ships_on:
          type: string
          format: date
          nullable: true
        tax_class:
          type: string
          maxLength: 50
      required:
      - options
      - quantity
      - title
      - total
      - unit_price
      - variant
    Raffle:
      type: object
      description: The public and staff see the same.
      properties:
        id:
          type: integer
        product:
          type: integer
        status:
          $ref: '#/components/schemas/RaffleStatus'
        called_off:
          type: boolean
        entries:
          type: integer
        entries_open_at:
          type: string
          format: date-time
        entries_close_at:
          type: string
          format: date-time
        pay_within_seconds:
          type: integer
        drawn_at:
          type: string
          format: date-time
          nullable: true
        commitment:
          type: string
          description: The SHA-256 of the seed's text, in hex.
        seed:
          type: string
          nullable: true
          description: Null for everyone until the draw.
      required:
      - called_off
      - commitment
      - drawn_at
      - entries
      - entries_close_at
      - entries_open_at
      - id
      - pay_within_seconds
      - product
      - seed
      - status
    RaffleEntry:
      type: object
      properties:
        variant:
          type: integer
        status:
          $ref: '#/components/schemas/CandidateStatus'
        order:
          type: integer
          nullable: true
          description: The order to pay, once a unit is offered.
        ticket:
          type: string
        rank:
          type: integer
          nullable: true
          description: From 1, over all sizes. Null until the draw.
      required:
      - order
      - rank
      - status
      - ticket
      - variant
    RaffleStatus:
      enum:
      - upcoming
      - open
      - drawn
      - finished
      type: string
      description: |-
        * `upcoming` - Upcoming
        * `open` - Open
        * `drawn` - Drawn
        * `finished` - Finished
    Refund:
      type: object
      properties:
        id:
          type: string
          format: uuid
          readOnly: true
        status:
          $ref: '#/components/schemas/TransferStatus'
        amount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        created_at:
          type: string
          format: date-time
      required:
      - amount
      - id
    Reminder:
      type: object
      properties:
        product:
          type: integer
          nullable: true
          description: What to cancel it by. For a drop, one of its products.
        drop:
          type: integer
          nullable: true
        title:
          type: string
          nullable: true
          description: Null while it is not on show.
        opens_at:
          type: string
          format: date-time
          nullable: true
          description: Null while it is paused or not on show.
        created_at:
          type: string
          format: date-time
      required:
      - created_at
      - drop
      - opens_at
      - product
      - title
    RemoveEntryRequest:
      type: object
      properties:
        reason:
          type: string
          minLength: 1
          maxLength: 500
      required:
      - reason
    Report:
      type: object
      properties:
        title:
          type: string
        as_of:
          type: string
          format: date-time
        variants:
          type: array
          items:
            $ref: '#/components/schemas/ReportVariant'
        unmet:
          type: integer
          description: People who missed any of the variants.
        funnel:
          allOf:
          - $ref: '#/components/schemas/Funnel'
          description: In people.
        net_revenue:
          type: integer
          nullable: true
          description: Charges less refunds and lost disputes for these goods, with
            tax and without shipping. Null for staff who may not see orders.
        currency:
          type: string
        new_buyers:
          type: integer
        returning_buyers:
          type: integer
        countries:
          type: array
          items:
            $ref: '#/components/schemas/BuyerGroup'
        sources:
          type: array
          items:
            $ref: '#/components/schemas/BuyerGroup'
          description: By `utm_source`.
        announcements:
          type: array
          items:
            $ref: '#/components/schemas/Brought'
        earlier_drops:
          type: array
          items:
            $ref: '#/components/schemas/EarlierDrop'
      required:
      - announcements
      - as_of
      - countries
      - currency
      - earlier_drops
      - funnel
      - net_revenue
      - new_buyers
      - returning_buyers
      - sources
      - title
      - unmet
      - variants
    ReportVariant:
      type: object
      properties:
        variant:
          type: integer
        product:
          type: integer
        title:
          type: string
        sku:
          type: string
        sold:
          type: integer
          description: Units paid for, and not cancelled or returned.
        held:
          type: integer
          description: Units in unpaid orders.
        unmet:
          type: integer
          description: People who wanted it and got none.
        sold_out_at:
          type: string
          format: date-time
          nullable: true
        seconds_to_sell_out:
          type: integer
          nullable: true
        suggested_percent:
          type: integer
          nullable: true
          description: Its part of all the demand for its product.
        label:
          type: string
      required:
      - held
      - label
      - product
      - seconds_to_sell_out
      - sku
      - sold
      - sold_out_at
      - suggested_percent
      - title
      - unmet
      - variant
    Return:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        order:
          type: integer
        status:
          $ref: '#/components/schemas/ReturnStatus'
        amount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        reason:
          type: string
          maxLength: 500
        restocked:
          type: boolean
        lines:
          type: array
          items:
            $ref: '#/components/schemas/ReturnLine'
        created_at:
          type: string
          format: date-time
        exchange_order:
          type: integer
          nullable: true
          description: The free order that sends what was asked for instead, once
            it is approved.
        withdrawal:
          type: integer
          readOnly: true
          nullable: true
        shipping:
          type: integer
          readOnly: true
        deduction:
          type: integer
          readOnly: true
        deduction_reason:
          type: string
          maxLength: 500
      required:
      - amount
      - deduction
      - exchange_order
      - id
      - lines
      - order
      - shipping
      - withdrawal
    ReturnLine:
      type: object
      properties:
        line:
          type: integer
        quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        amount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        exchange_for:
          type: integer
          nullable: true
        part_of:
          type: integer
          description: 'Only where `line` is one of a set''s `parts`: that set''s
            line.'
      required:
      - amount
      - line
      - quantity
    ReturnQuote:
      type: object
      properties:
        lines:
          type: array
          items:
            $ref: '#/components/schemas/ReturnLine'
        amount:
          type: integer
          description: What was paid for the units to be refunded.
        refund:
          type: integer
          description: The same, or what is left to refund if less.
        currency:
          type: string
      required:
      - amount
      - currency
      - lines
      - refund
    ReturnStatus:
      enum:
      - requested
      - approved
      - rejected
      type: string
      description: |-
        * `requested` - Requested
        * `approved` - Approved
        * `rejected` - Rejected
    ReturnToQuoteRequest:
      type: object
      properties:
        lines:
          type: array
          items:
            $ref: '#/components/schemas/ReturnedUnitsRequest'
      required:
      - lines
    ReturnedUnitsRequest:
      type: object
      properties:
        quantity:
          type: integer
          maximum: 1000000
          minimum: 1
        line:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
        exchange_for:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
          description: A variant of the same product, to be sent instead of a refund.
      required:
      - line
      - quantity
    SaleStateEnum:
      enum:
      - unpublished
      - upcoming
      - open
      - paused
      - ended
      - raffle
      type: string
      description: |-
        * `unpublished` - unpublished
        * `upcoming` - upcoming
        * `open` - open
        * `paused` - paused
        * `ended` - ended
        * `raffle` - raffle
    SetPart:
      type: object
      properties:
        variant:
          type: integer
        quantity:
          type: integer
        title:
          type: string
          readOnly: true
      required:
      - quantity
      - title
      - variant
    Shades:
      type: object
      properties:
        accent:
          type: string
        on_accent:
          type: string
        accent_edge:
          type: string
        accent_text:
          type: string
        accent_on_banner:
          type: string
      required:
      - accent
      - accent_edge
      - accent_on_banner
      - accent_text
      - on_accent
    ShipDateChange:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        product:
          type: integer
        ships_on:
          type: string
          format: date
        notify:
          type: boolean
        message:
          type: string
        order_count:
          type: integer
          maximum: 2147483647
          minimum: 0
        created_at:
          type: string
          format: date-time
      required:
      - id
      - notify
      - product
      - ships_on
    ShipRequest:
      type: object
      properties:
        carrier:
          type: string
          nullable: true
          maxLength: 50
        tracking_number:
          type: string
          nullable: true
          maxLength: 100
        despite_flag:
          type: boolean
          default: false
          description: Go ahead although the order has a `flag`.
    Shipment:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        lines:
          type: array
          items:
            $ref: '#/components/schemas/ShipmentLine'
        carrier:
          type: string
          maxLength: 50
        tracking_number:
          type: string
          maxLength: 100
        tracking_url:
          type: string
          description: Empty without a number, or for a carrier that is not listed.
        created_at:
          type: string
          format: date-time
      required:
      - id
      - lines
      - tracking_url
    ShipmentLine:
      type: object
      properties:
        line:
          type: integer
        quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        part_of:
          type: integer
          description: 'Only where `line` is one of a set''s `parts`: that set''s
            line.'
      required:
      - line
      - quantity
    ShippingMethod:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          maxLength: 100
        countries:
          type: array
          items:
            type: string
            maxLength: 2
          description: Leave empty to ship everywhere.
        price:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        free_above:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          nullable: true
          description: Free from this subtotal, after any discount.
        weight_bands:
          type: array
          items:
            $ref: '#/components/schemas/WeightBand'
        surcharges:
          type: array
          items:
            $ref: '#/components/schemas/Surcharge'
        requires_phone:
          type: boolean
          title: Requires a phone number
          description: Buyers who choose this method must give one.
        carrier:
          type: string
          description: Such as DHL or CJ Logistics. It is used for parcels that name
            no carrier.
          maxLength: 50
      required:
      - id
      - name
      - price
      - surcharges
      - weight_bands
    ShippingOption:
      type: object
      properties:
        id:
          type: integer
          description: Send it as the order's `shipping_method`.
        name:
          type: string
        price:
          type: integer
        requires_phone:
          type: boolean
          description: If so, the address needs a `phone`.
      required:
      - id
      - name
      - price
      - requires_phone
    SingleUseCode:
      type: object
      properties:
        code:
          type: string
        status:
          $ref: '#/components/schemas/CouponStatus'
        order:
          type: integer
          nullable: true
      required:
      - code
      - order
      - status
    StaffCollection:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        slug:
          type: string
        title:
          type: string
          maxLength: 200
        description:
          type: string
          description: HTML as it was stored, not sanitised.
        published:
          type: boolean
        products:
          type: array
          items:
            type: integer
          readOnly: true
        translations:
          type: object
          additionalProperties:
            type: object
            additionalProperties: {}
          description: 'By field and then by language, such as `{"title": {"de": "Hemd"}}`.
            A change keeps the texts that it does not name, and removes those that
            it gives as empty.'
      required:
      - description
      - id
      - products
      - slug
      - title
      - translations
    StaffCustomer:
      type: object
      properties:
        id:
          type: integer
        email:
          type: string
          format: email
        is_active:
          type: boolean
        created_at:
          type: string
          format: date-time
        subscriber:
          type: integer
          nullable: true
          readOnly: true
          description: Its id in `staff/subscribers/`.
        address:
          allOf:
          - $ref: '#/components/schemas/Address'
          nullable: true
          readOnly: true
          description: The saved one. Null if you may not see orders.
      required:
      - address
      - created_at
      - email
      - id
      - is_active
      - subscriber
    StaffDrop:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        slug:
          type: string
        title:
          type: string
          maxLength: 200
        products:
          type: array
          items:
            type: integer
          readOnly: true
          description: Their ids, in the shop's order.
        starts_at:
          type: string
          format: date-time
        ends_at:
          type: string
          format: date-time
          nullable: true
        sale:
          allOf:
          - $ref: '#/components/schemas/SaleStateEnum'
          readOnly: true
        paused:
          type: boolean
        admit_per_minute:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          description: Turns the waiting room on, letting this many through.
        limit_per_customer:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          description: Units over all of the drop's products. Each product's own limit
            applies too.
        story:
          type: string
          description: HTML as it was stored, not sanitised.
        picture_url:
          type: string
          readOnly: true
        video_url:
          type: string
        announced_at:
          type: string
          format: date-time
          nullable: true
          description: Until then only staff can see the drop and its products. Empty
            is at once.
        created_at:
          type: string
          format: date-time
          readOnly: true
        translations:
          type: object
          additionalProperties:
            type: object
            additionalProperties: {}
          description: 'By field and then by language, such as `{"title": {"de": "Hemd"}}`.
            A change keeps the texts that it does not name, and removes those that
            it gives as empty.'
      required:
      - created_at
      - id
      - picture_url
      - products
      - sale
      - slug
      - starts_at
      - story
      - title
      - translations
      - video_url
    StaffEarlyAccess:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        product:
          type: integer
          nullable: true
        drop:
          type: integer
          readOnly: true
          nullable: true
        starts_at:
          type: string
          format: date-time
        emails:
          type: array
          items:
            type: string
            maxLength: 254
        tags:
          type: array
          items:
            type: string
            maxLength: 255
        past_buyers:
          type: boolean
          description: Invites every account with a paid order, here or in an imported
            list.
        code:
          type: string
          description: Letter case does not matter. Changing it shuts out those who
            typed it.
          maxLength: 64
        units:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          title: Cap on units
          description: The most that early buyers may order between them, over all
            variants.
      required:
      - drop
      - id
      - starts_at
    StaffNote:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        text:
          type: string
          readOnly: true
        author:
          type: string
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - author
      - created_at
      - id
      - text
    StaffOrder:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        request_id:
          type: string
          maxLength: 255
        status:
          $ref: '#/components/schemas/OrderStatus'
        currency:
          type: string
          maxLength: 3
        lines:
          type: array
          items:
            $ref: '#/components/schemas/OrderLine'
        subtotal:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        discount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        shipping:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        total:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax_included:
          type: boolean
        taxes:
          type: array
          items:
            $ref: '#/components/schemas/TaxAtRate'
          description: The total at each rate, the highest first.
        coupon:
          type: string
        shipping_method_name:
          type: string
          title: Shipping method
          maxLength: 100
        refunded:
          type: integer
        address:
          allOf:
          - $ref: '#/components/schemas/Address'
          nullable: true
        tracking_number:
          type: string
          maxLength: 100
        payments:
          type: array
          items:
            $ref: '#/components/schemas/Payment'
        refunds:
          type: array
          items:
            $ref: '#/components/schemas/Refund'
        redirect_url:
          type: string
          nullable: true
        created_at:
          type: string
          format: date-time
        updated_at:
          type: string
          format: date-time
        expires_at:
          type: string
          format: date-time
        note:
          type: string
        metadata:
          type: object
          additionalProperties: {}
        origin:
          type: string
          description: '`raffle`, `waitlist`, `reship` or `exchange` if the shop made
            it. Else empty.'
        needs_address:
          type: boolean
          description: It cannot be paid until it has one.
        shipments:
          type: array
          items:
            $ref: '#/components/schemas/Shipment'
          readOnly: true
        terms_version:
          type: integer
          readOnly: true
          nullable: true
        terms_accepted_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        billing_address:
          allOf:
          - $ref: '#/components/schemas/BillingAddress'
          nullable: true
        customer:
          type: integer
          nullable: true
        email:
          type: string
          format: email
          maxLength: 254
        returns:
          type: array
          items:
            $ref: '#/components/schemas/Return'
        timeline:
          type: array
          items:
            $ref: '#/components/schemas/TimelineEntry'
        address_problems:
          type: object
          additionalProperties:
            type: string
          readOnly: true
          description: By field, what the country's post would not accept. Empty for
            a usable address.
        flag:
          type: string
          description: '`refunded_outside` or `disputed`: do not ship. Else empty.'
        replaces:
          type: integer
          nullable: true
          readOnly: true
          description: The order whose lost or exchanged goods this one replaces.
        replacements:
          type: array
          items:
            type: integer
          readOnly: true
          description: The free orders that replace goods of this one.
      required:
      - address
      - address_problems
      - billing_address
      - coupon
      - currency
      - email
      - expires_at
      - flag
      - id
      - lines
      - metadata
      - needs_address
      - origin
      - payments
      - redirect_url
      - refunded
      - refunds
      - replacements
      - replaces
      - request_id
      - returns
      - shipments
      - subtotal
      - taxes
      - terms_accepted_at
      - terms_version
      - timeline
      - total
    StaffProduct:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        handle:
          type: string
        title:
          type: string
          maxLength: 255
        description:
          type: string
          description: HTML as it was stored, not sanitised.
        brand:
          allOf:
          - $ref: '#/components/schemas/Brand'
          nullable: true
        category:
          type: string
          maxLength: 255
        tags:
          type: string
          description: Separated by commas.
        like_count:
          type: integer
          readOnly: true
        currency:
          type: string
          readOnly: true
        option_names:
          type: array
          items:
            type: string
        variants:
          type: array
          items:
            $ref: '#/components/schemas/StaffVariant'
        images:
          type: array
          items:
            $ref: '#/components/schemas/Image'
        sale_state:
          allOf:
          - $ref: '#/components/schemas/SaleStateEnum'
          readOnly: true
        sale_starts_at:
          type: string
          format: date-time
          nullable: true
        sale_ends_at:
          type: string
          format: date-time
          nullable: true
        limit_per_customer:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: Units over all variants and orders, unpaid ones too.
        admit_per_minute:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: Turns the waiting room on, letting this many through.
        buyers:
          allOf:
          - $ref: '#/components/schemas/BuyersEnum'
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
        limit_by:
          type: array
          items:
            $ref: '#/components/schemas/LimitByEnum'
          title: Count as one person
          description: Accounts that share one of these have one limit, and one raffle
            entry. An empty limit per customer then becomes 1.
        limit_per_order:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          description: Units over all variants in one order.
        max_abandoned_holds:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          title: Abandoned holds before a wait
          description: Someone who leaves this many orders unpaid must wait before
            the next.
        abandoned_wait_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
          title: That wait, in seconds
        waitlist:
          type: boolean
          description: People may wait for a size that is gone. Units that come back
            go to them.
        offer_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
          title: Seconds to pay for a waitlist's offer
        ships_on:
          type: string
          format: date
          nullable: true
          title: Pre-order ships on
          description: Until this day, what is ordered is a pre-order and stays off
            the pick list.
        drop:
          type: integer
          nullable: true
          description: The drop whose times and queue it has.
        status:
          $ref: '#/components/schemas/ProductStatus'
        published:
          type: boolean
        paused:
          type: boolean
          description: Refuses new orders until unticked.
        translations:
          type: object
          additionalProperties:
            type: object
            additionalProperties: {}
          description: 'By field and then by language, such as `{"title": {"de": "Hemd"}}`.
            A change keeps the texts that it does not name, and removes those that
            it gives as empty.'
      required:
      - brand
      - buyers
      - created_at
      - currency
      - description
      - drop
      - handle
      - id
      - images
      - like_count
      - option_names
      - published
      - sale_state
      - title
      - translations
      - variants
    StaffRaffleEntry:
      type: object
      properties:
        variant:
          type: integer
        status:
          $ref: '#/components/schemas/CandidateStatus'
        order:
          type: integer
          nullable: true
          description: The order to pay, once a unit is offered.
        ticket:
          type: string
        rank:
          type: integer
          nullable: true
          description: From 1, over all sizes. Null until the draw.
        id:
          type: integer
        email:
          type: string
          nullable: true
          readOnly: true
          description: Null if the account was deleted.
        stage:
          $ref: '#/components/schemas/StageEnum'
        reason:
          type: string
          description: Why it was removed or passed over.
        removed_by:
          type: string
        created_at:
          type: string
          format: date-time
      required:
      - created_at
      - email
      - id
      - order
      - rank
      - reason
      - removed_by
      - stage
      - status
      - ticket
      - variant
    StaffShippingMethod:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          maxLength: 100
        countries:
          type: array
          items:
            type: string
            maxLength: 2
          description: Leave empty to ship everywhere.
        price:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        free_above:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          nullable: true
          description: Free from this subtotal, after any discount.
        weight_bands:
          type: array
          items:
            $ref: '#/components/schemas/WeightBand'
        surcharges:
          type: array
          items:
            $ref: '#/components/schemas/Surcharge'
        requires_phone:
          type: boolean
          title: Requires a phone number
          description: Buyers who choose this method must give one.
        carrier:
          type: string
          description: Such as DHL or CJ Logistics. It is used for parcels that name
            no carrier.
          maxLength: 50
        translations:
          type: object
          additionalProperties:
            type: object
            additionalProperties: {}
          description: 'By field and then by language, such as `{"title": {"de": "Hemd"}}`.
            A change keeps the texts that it does not name, and removes those that
            it gives as empty.'
      required:
      - id
      - name
      - price
      - surcharges
      - translations
      - weight_bands
    StaffSubscriber:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        email:
          type: string
          format: email
          title: Email address
          maxLength: 254
        name:
          type: string
          maxLength: 255
        status:
          allOf:
          - $ref: '#/components/schemas/SubscriptionStatus'
          title: Subscription
        tags:
          type: array
          items:
            type: string
            maxLength: 255
        source:
          type: string
          maxLength: 100
        consented_at:
          type: string
          format: date-time
          nullable: true
          title: Agreed at
        unsubscribed_at:
          type: string
          format: date-time
          nullable: true
        bounce:
          type: string
          nullable: true
          description: Why a mail server refused it.
        orders:
          type: integer
          description: With imported ones.
        spend:
          type: integer
          nullable: true
          readOnly: true
          description: Less refunds, and with what was imported. Null if you may not
            see amounts.
        created_at:
          type: string
          format: date-time
      required:
      - bounce
      - email
      - id
      - orders
      - spend
    StaffVariant:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        sku:
          type: string
          maxLength: 255
        options:
          type: object
          additionalProperties:
            type: string
        price:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        available:
          type: integer
          nullable: true
          description: Null when not counted. Of a set, how many can be made.
        compare_at_price:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          nullable: true
        barcode:
          type: string
          maxLength: 255
        weight_grams:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Weight in grams
        image_url:
          type: string
          maxLength: 2000
        hs_code:
          type: string
          maxLength: 20
        origin_country:
          type: string
          title: Country of origin
          description: Two letters, such as PT.
          maxLength: 2
        tax_class:
          type: string
          description: Such as books. Leave empty for the standard rate.
          maxLength: 50
        taxable:
          type: boolean
          title: Charge tax
        requires_shipping:
          type: boolean
          title: Needs shipping
          description: Untick for a ticket or a download.
        price_ends_at:
          type: string
          format: date-time
          nullable: true
          description: When a promotion's price ends. Null on staff routes.
        lowest_prior_price:
          type: integer
          nullable: true
          description: 'Of a reduced price: the lowest in the 30 days before. Null
            on staff routes.'
        parts:
          type: array
          items:
            $ref: '#/components/schemas/SetPart'
          description: Empty unless it is a set.
      required:
      - available
      - id
      - lowest_prior_price
      - options
      - parts
      - price
      - price_ends_at
    StageEnum:
      enum:
      - waiting
      - offered
      - lost
      - withdrawn
      - removed
      type: string
      description: |-
        * `waiting` - Waiting
        * `offered` - Offered
        * `lost` - Lost
        * `withdrawn` - Withdrawn
        * `removed` - Removed by staff
    Stamp:
      type: object
      properties:
        stamp:
          type: string
          description: Send it when joining. It serves one account.
        counts_seconds:
          type: integer
          description: For how long a place that is taken with it counts from now.
      required:
      - counts_seconds
      - stamp
    Standing:
      type: object
      properties:
        admitted:
          type: boolean
        position:
          type: integer
          nullable: true
          description: 1 is next. 0 once admitted. Null when not in the queue.
        admitted_until:
          type: string
          format: date-time
          nullable: true
        supply:
          $ref: '#/components/schemas/SupplyEnum'
        state:
          $ref: '#/components/schemas/StateEnum'
        sale:
          type: string
          description: upcoming, open, paused or ended.
        wait_seconds:
          type: integer
          nullable: true
          description: An estimate. Null when not waiting, or while it is stopped.
        paused:
          type: boolean
          description: Also before the opening.
        stands_still:
          type: boolean
          description: Nothing is left for this customer, unless a unit comes back.
        early_access_used_up:
          type: boolean
          description: They were invited, and keep their place or turn for the opening.
        poll_seconds:
          type: number
          format: double
          description: When to ask again.
        ticket:
          type: string
          nullable: true
          description: Null when not waiting.
      required:
      - admitted
      - admitted_until
      - early_access_used_up
      - paused
      - poll_seconds
      - position
      - sale
      - stands_still
      - state
      - supply
      - ticket
      - wait_seconds
    StateEnum:
      enum:
      - none
      - waiting
      - admitted
      - used
      - lapsed
      type: string
      description: |-
        * `none` - None
        * `waiting` - Waiting
        * `admitted` - Admitted
        * `used` - Used
        * `lapsed` - Lapsed
    Stock:
      type: object
      properties:
        total:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        reserved:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        sold:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: Includes what has been shipped.
        shipped:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        available:
          type: integer
        on_shelf:
          type: integer
      required:
      - available
      - on_shelf
    StockChangeRequest:
      type: object
      properties:
        sku:
          type: string
          minLength: 1
          maxLength: 255
        delta:
          type: integer
          maximum: 1000000000000
          minimum: -1000000000000
          format: int64
        on_shelf:
          type: integer
          maximum: 1000000000000
          minimum: 0
          format: int64
        available:
          type: integer
          maximum: 1000000000000
          minimum: 0
          format: int64
      required:
      - sku
    StockedVariant:
      type: object
      properties:
        variant:
          type: integer
        sku:
          type: string
      required:
      - sku
      - variant
    SubscriptionKeyRequest:
      type: object
      properties:
        key:
          type: string
          format: uuid
      required:
      - key
    SubscriptionStatus:
      enum:
      - pending
      - subscribed
      - not_subscribed
      - unsubscribed
      type: string
      description: |-
        * `pending` - Not confirmed
        * `subscribed` - Subscribed
        * `not_subscribed` - Not subscribed
        * `unsubscribed` - Unsubscribed
    SupplyEnum:
      enum:
      - available
      - all_held
      - sold_out
      type: string
      description: |-
        * `available` - In stock
        * `all_held` - All held, may come back
        * `sold_out` - Sold out
    Surcharge:
      type: object
      properties:
        country:
          type: string
          maxLength: 2
          minLength: 2
        postal_from:
          type: string
          maxLength: 20
        postal_to:
          type: string
          maxLength: 20
        amount:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
      required:
      - amount
      - country
      - postal_from
      - postal_to
    SurchargeRequest:
      type: object
      properties:
        country:
          type: string
          minLength: 2
          maxLength: 2
        postal_from:
          type: string
          minLength: 1
          maxLength: 20
        postal_to:
          type: string
          minLength: 1
          maxLength: 20
        amount:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
      required:
      - amount
      - country
      - postal_from
      - postal_to
    TargetTypeEnum:
      enum:
      - product
      - brand
      type: string
      description: |-
        * `product` - Product
        * `brand` - Brand
    TaxAtRate:
      type: object
      properties:
        percent:
          type: string
          format: decimal
          pattern: ^-?\d{0,3}(?:\.\d{0,4})?$
          nullable: true
          description: Null if the shop's own code gave the tax.
        net:
          type: integer
        tax:
          type: integer
        gross:
          type: integer
      required:
      - gross
      - net
      - percent
      - tax
    TaxRate:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        country:
          type: string
          maxLength: 2
        region:
          type: string
          default: ''
          title: State or region
          description: Such as NY or New York. Leave empty for the whole country.
          maxLength: 100
        postal_prefix:
          type: string
          default: ''
          title: Postal codes that start with
          description: Such as 100 for 10001 and 10002. Leave empty for every postal
            code.
          maxLength: 20
        tax_class:
          type: string
          default: ''
          description: Such as books, as on your variants. Leave empty for the standard
            rate.
          maxLength: 50
        percent:
          type: string
          format: decimal
          pattern: ^-?\d{0,3}(?:\.\d{0,4})?$
        included:
          type: boolean
          title: Included in prices
          description: Otherwise it is added at checkout.
        on_shipping:
          type: boolean
          title: Also on shipping
          description: Otherwise only the goods are taxed.
        deducted_for_exports:
          type: boolean
          title: Take it off for exports
          description: For your own country's rate. Buyers in places with no rate
            pay net prices.
      required:
      - country
      - id
      - percent
    Terms:
      type: object
      properties:
        version:
          type: integer
        title:
          type: string
          maxLength: 200
        body:
          type: string
          description: Sanitised HTML.
        published_at:
          type: string
          format: date-time
      required:
      - body
      - title
      - version
    Ticket:
      type: object
      properties:
        ticket:
          type: string
        variant:
          type: integer
      required:
      - ticket
      - variant
    TimelineEntry:
      type: object
      properties:
        created_at:
          type: string
          format: date-time
        actor:
          type: string
          maxLength: 254
        text:
          type: string
      required:
      - actor
      - text
    TransferStatus:
      enum:
      - processing
      - succeeded
      - failed
      type: string
      description: |-
        * `processing` - Processing
        * `succeeded` - Succeeded
        * `failed` - Failed
    UnsubscribeRequest:
      type: object
      properties:
        token:
          type: string
          minLength: 1
          maxLength: 200
      required:
      - token
    UploadedPhoto:
      type: object
      properties:
        id:
          type: integer
        url:
          type: string
      required:
      - id
      - url
    Variant:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        sku:
          type: string
          maxLength: 255
        options:
          type: object
          additionalProperties:
            type: string
        price:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        available:
          type: integer
          nullable: true
          description: Null when not counted. Of a set, how many can be made.
        compare_at_price:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          nullable: true
        barcode:
          type: string
          maxLength: 255
        weight_grams:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Weight in grams
        image_url:
          type: string
          maxLength: 2000
        hs_code:
          type: string
          maxLength: 20
        origin_country:
          type: string
          title: Country of origin
          description: Two letters, such as PT.
          maxLength: 2
        tax_class:
          type: string
          description: Such as books. Leave empty for the standard rate.
          maxLength: 50
        taxable:
          type: boolean
          title: Charge tax
        requires_shipping:
          type: boolean
          title: Needs shipping
          description: Untick for a ticket or a download.
        price_ends_at:
          type: string
          format: date-time
          nullable: true
          description: When a promotion's price ends. Null on staff routes.
        lowest_prior_price:
          type: integer
          nullable: true
          description: 'Of a reduced price: the lowest in the 30 days before. Null
            on staff routes.'
        parts:
          type: array
          items:
            $ref: '#/components/schemas/SetPart'
          description: Empty unless it is a set.
      required:
      - available
      - id
      - lowest_prior_price
      - options
      - parts
      - price
      - price_ends_at
    VariantStock:
      type: object
      properties:
        variant:
          type: integer
        sku:
          type: string
        stock:
          type: integer
          description: The same for variants that share their stock.
        total:
          type: integer
        reserved:
          type: integer
        sold:
          type: integer
        shipped:
          type: integer
        available:
          type: integer
        on_shelf:
          type: integer
      required:
      - available
      - on_shelf
      - reserved
      - shipped
      - sku
      - sold
      - stock
      - total
      - variant
    WaitlistPlace:
      type: object
      properties:
        variant:
          type: integer
        status:
          $ref: '#/components/schemas/CandidateStatus'
        order:
          type: integer
          nullable: true
          description: The order to pay, once a unit is offered.
        position:
          type: integer
          nullable: true
          readOnly: true
          description: 1 is next. Null unless `waiting`.
      required:
      - order
      - position
      - status
      - variant
    WeightBand:
      type: object
      properties:
        up_to_grams:
          type: integer
          maximum: 2147483647
          minimum: 0
        price:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
      required:
      - price
      - up_to_grams
    WeightBandRequest:
      type: object
      properties:
        up_to_grams:
          type: integer
          maximum: 2147483647
          minimum: 0
        price:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
      required:
      - price
      - up_to_grams
    Withdrawal:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        order:
          type: integer
        status:
          $ref: '#/components/schemas/WithdrawalStatus'
        is_proven:
          type: boolean
        name:
          type: string
          maxLength: 100
        lines:
          type: array
          items:
            $ref: '#/components/schemas/LineUnits'
          readOnly: true
          description: Empty if it is from everything.
        items:
          type: string
          maxLength: 500
        returns:
          type: array
          items:
            type: integer
          readOnly: true
        due_at:
          type: string
          format: date-time
          nullable: true
        created_at:
          type: string
          format: date-time
      required:
      - id
      - lines
      - order
      - returns
    WithdrawalByEmailRequest:
      type: object
      properties:
        order:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
        email:
          type: string
          format: email
          minLength: 1
          maxLength: 254
        name:
          type: string
          default: ''
          maxLength: 100
        items:
          type: string
          default: ''
          description: In words. Leave it out to withdraw from everything.
          maxLength: 500
      required:
      - email
      - order
    WithdrawalStatus:
      enum:
      - waiting
      - carried_out
      - taken_back
      - void
      type: string
      description: |-
        * `waiting` - Received
        * `carried_out` - Carried out
        * `taken_back` - Taken back
        * `void` - Nothing to withdraw from
    Problem:
      type: object
      description: RFC 9457. Branch on `code`, and tolerate new codes and members.
      required:
      - type
      - title
      - status
      - code
      - detail
      properties:
        type:
          type: string
        title:
          type: string
        code:
          type: string
        detail:
          type: string
        status:
          type: integer
        errors:
          type: object
          description: 'With `invalid`: messages by field.'
          additionalProperties:
            type: array
            items:
              type: string
        lines:
          type: array
          description: With `out_of_stock`.
          items:
            type: object
            properties:
              variant:
                type: integer
              requested:
                type: integer
              available:
                type: integer
        total:
          type: integer
          description: With `price_changed`.
    AuthConfigurationResponse:
      type: object
      properties:
        data:
          type: object
          properties:
            account:
              $ref: '#/components/schemas/AuthAccountConfiguration'
            socialaccount:
              $ref: '#/components/schemas/AuthSocialAccountConfiguration'
            mfa:
              $ref: '#/components/schemas/AuthMFAConfiguration'
            usersessions:
              $ref: '#/components/schemas/AuthUserSessionsConfiguration'
          required:
          - account
        status:
          $ref: '#/components/schemas/AuthStatusOK'
      required:
      - status
      - data
    AuthAccountConfiguration:
      type: object
      description: |
        Configuration of the Django `allauth.account` app.
      properties:
        login_methods:
          type: array
          items:
            type: string
            enum:
            - email
            - username
        is_open_for_signup:
          type: boolean
        email_verification_by_code_enabled:
          type: boolean
        login_by_code_enabled:
          type: boolean
        password_reset_by_code_enabled:
          type: boolean
      required:
      - authentication_method
      - email_verification_by_code_enabled
      - is_open_for_signup
      - login_by_code_enabled
    AuthSocialAccountConfiguration:
      type: object
      description: |
        Configuration of the Django `allauth.socialaccount` app.
      properties:
        providers:
          $ref: '#/components/schemas/AuthProviderList'
      required:
      - providers
    AuthProviderList:
      type: array
      items:
        $ref: '#/components/schemas/AuthProvider'
    AuthProvider:
      type: object
      properties:
        id:
          type: string
          description: |
            The provider ID.
        name:
          type: string
          description: |
            The name of the provider.
        client_id:
          type: string
          description: |
            The client ID (in case of OAuth2 or OpenID Connect based providers)
        openid_configuration_url:
          type: string
          description: |
            The OIDC discovery or well-known URL (in case of OAuth2 or OpenID Connect based providers)
        flows:
          type: array
          description: |
            The authentication flows the provider integration supports.
          items:
            type: string
            enum:
            - provider_redirect
            - provider_token
      required:
      - id
      - name
      - flows
    AuthMFAConfiguration:
      type: object
      description: |
        Configuration of the Django `allauth.mfa` app.
      properties:
        supported_types:
          type: array
          description: |
            Matches `settings.MFA_SUPPORTED_TYPES`.
          items:
            $ref: '#/components/schemas/AuthAuthenticatorType'
      required:
      - supported_types
    AuthAuthenticatorType:
      type: string
      enum:
      - recovery_codes
      - totp
      - webauthn
      description: |
        The type of authenticator.
    AuthUserSessionsConfiguration:
      type: object
      description: |
        Configuration of the Django `allauth.usersessions` app.
      properties:
        track_activity:
          type: boolean
          description: |
            Matches `settings.USERSESSIONS_TRACK_ACTIVITY`.
      required:
      - track_activity
    AuthStatusOK:
      type: integer
      enum:
      - 200
    AuthLogin:
      allOf:
      - type: object
        properties:
          password:
            $ref: '#/components/schemas/AuthPassword'
        required:
        - password
      - anyOf:
        - title: Login by username
          properties:
            username:
              $ref: '#/components/schemas/AuthUsername'
          required:
          - username
        - title: Login by email
          properties:
            email:
              $ref: '#/components/schemas/AuthEmail'
          required:
          - email
        - title: Login by phone
          properties:
            phone:
              $ref: '#/components/schemas/AuthPhone'
          required:
          - phone
    AuthPassword:
      type: string
      description: |
        The password.
    AuthUsername:
      type: string
      description: |
        The username.
    AuthEmail:
      type: string
      description: |
        The email address.
    AuthPhone:
      type: string
      description: |
        The phone number.
    AuthAuthenticatedResponse:
      type: object
      properties:
        status:
          $ref: '#/components/schemas/AuthStatusOK'
        data:
          $ref: '#/components/schemas/AuthAuthenticated'
        meta:
          $ref: '#/components/schemas/AuthAuthenticationMeta'
      required:
      - status
      - data
      - meta
    AuthAuthenticated:
      type: object
      properties:
        user:
          $ref: '#/components/schemas/AuthUser'
        methods:
          type: array
          description: |
            A list of methods used to authenticate.
          items:
            $ref: '#/components/schemas/AuthAuthenticationMethod'
      required:
      - user
      - methods
    AuthUser:
      type: object
      properties:
        id:
          description: The user ID.
          type: integer
        display:
          description: The display name for the user.
          type: string
        email:
          description: The email address.
          type: string
        has_usable_password:
          description: Whether or not the account has a password set.
          type: boolean
      required:
      - display
      - has_usable_password
    AuthAuthenticationMethod:
      oneOf:
      - type: object
        title: |
          Authenticated by username/email login
        properties:
          method:
            type: string
            enum:
            - password
          at:
            $ref: '#/components/schemas/AuthTimestamp'
          email:
            $ref: '#/components/schemas/AuthEmail'
          username:
            $ref: '#/components/schemas/AuthUsername'
        required:
        - method
        - at
      - type: object
        title: |
          Authenticated after password reset
        properties:
          method:
            type: string
            enum:
            - password_reset
          at:
            $ref: '#/components/schemas/AuthTimestamp'
          email:
            $ref: '#/components/schemas/AuthEmail'
        required:
        - at
        - email
        - method
      - type: object
        title: |
          (Re)authenticated by confirming a code sent by email.
        properties:
          method:
            type: string
            enum:
            - code
          at:
            $ref: '#/components/schemas/AuthTimestamp'
          email:
            $ref: '#/components/schemas/AuthEmail'
          reauthenticated:
            type: boolean
            enum:
            - true
        required:
        - at
        - email
        - method
      - type: object
        title: |
          (Re)authenticated by confirming a code sent by phone.
        properties:
          method:
            type: string
            enum:
            - code
          at:
            $ref: '#/components/schemas/AuthTimestamp'
          phone:
            $ref: '#/components/schemas/AuthPhone'
          reauthenticated:
            type: boolean
            enum:
            - true
        required:
        - at
        - method
        - phone
      - type: object
        title: |
          Reauthenticated by password
        properties:
          method:
            type: string
            enum:
            - password
          at:
            $ref: '#/components/schemas/AuthTimestamp'
          reauthenticated:
            type: boolean
            enum:
            - true
        required:
        - method
        - reauthenticated
        - at
      - type: object
        title: |
          Authenticated by third-party provider
        properties:
          method:
            type: string
            enum:
            - socialaccount
          at:
            $ref: '#/components/schemas/AuthTimestamp'
          provider:
            $ref: '#/components/schemas/AuthProviderID'
          uid:
            $ref: '#/components/schemas/AuthProviderAccountID'
        required:
        - method
        - reauthenticated
        - at
        - provider
        - uid
      - type: object
        title: |
          (Re)authenticated by 2FA
        properties:
          method:
            type: string
            enum:
            - mfa
          at:
            $ref: '#/components/schemas/AuthTimestamp'
          type:
            $ref: '#/components/schemas/AuthAuthenticatorType'
          reauthenticated:
            type: boolean
        required:
        - method
        - at
        - type
    AuthTimestamp:
      type: number
      description: |
        An epoch based timestamp (trivial to parse using: `new Date(value)*1000`)
    AuthProviderID:
      type: string
      description: |
        The provider ID.
    AuthProviderAccountID:
      type: string
      description: |
        The provider specific account ID.
    AuthAuthenticationMeta:
      allOf:
      - $ref: '#/components/schemas/AuthBaseAuthenticationMeta'
      - type: object
        description: |
          Metadata available in an authentication related response.
        properties:
          is_authenticated:
            type: boolean
        required:
        - is_authenticated
    AuthBaseAuthenticationMeta:
      type: object
      properties:
        session_token:
          type: string
          description: |
            The session token (`app` clients only).
        access_token:
          type: string
          description: |
            The access token (`app` clients only).
        refresh_token:
          $ref: '#/components/schemas/AuthRefreshToken'
    AuthRefreshToken:
      type: string
      description: |
        The refresh token.
    AuthErrorResponse:
      type: object
      properties:
        status:
          type: integer
          enum:
          - 400
        errors:
          type: array
          items:
            type: object
            properties:
              code:
                type: string
                description: |
                  An error code.
              param:
                type: string
                description: |
                  The name of the input parameter that was incorrect.
              message:
                type: string
                description: |
                  A human readable error message.
            required:
            - code
            - message
    AuthAuthenticationResponse:
      type: object
      description: |
        An authentication related response.
      properties:
        status:
          type: integer
          enum:
          - 401
        data:
          type: object
          properties:
            flows:
              type: array
              items:
                $ref: '#/components/schemas/AuthFlow'
          required:
          - flows
        meta:
          $ref: '#/components/schemas/AuthAuthenticationMeta'
      required:
      - status
      - data
      - meta
    AuthFlow:
      type: object
      properties:
        id:
          type: string
          enum:
          - login
          - login_by_code
          - mfa_authenticate
          - mfa_reauthenticate
          - provider_redirect
          - provider_signup
          - provider_token
          - reauthenticate
          - reauthenticate_by_code
          - signup
          - verify_email
          - verify_phone
        provider:
          $ref: '#/components/schemas/AuthProvider'
        is_pending:
          type: boolean
          enum:
          - true
        types:
          type: array
          description: Matches `settings.MFA_SUPPORTED_TYPES`.
          items:
            $ref: '#/components/schemas/AuthAuthenticatorType'
        recipients:
          type: array
          description: |
            Verified destinations that can receive a reauthentication code.
          items:
            $ref: '#/components/schemas/AuthReauthenticationCodeRecipient'
      required:
      - id
    AuthReauthenticationCodeRecipient:
      oneOf:
      - title: Email recipient
        type: object
        properties:
          email:
            $ref: '#/components/schemas/AuthEmail'
        required:
        - email
        additionalProperties: false
      - title: Phone recipient
        type: object
        properties:
          phone:
            $ref: '#/components/schemas/AuthPhone'
        required:
        - phone
        additionalProperties: false
    AuthConflictResponse:
      type: object
      properties:
        status:
          type: integer
          enum:
          - 409
      required:
      - status
    AuthSignup:
      allOf:
      - $ref: '#/components/schemas/AuthBaseSignup'
      - type: object
        properties:
          password:
            $ref: '#/components/schemas/AuthPassword'
        required:
        - password
    AuthBaseSignup:
      type: object
      properties:
        email:
          $ref: '#/components/schemas/AuthEmail'
        terms_version:
          type: integer
          description: The version of the terms that the person was shown and accepted.
      required:
      - email
    AuthForbiddenResponse:
      type: object
      properties:
        status:
          type: integer
          enum:
          - 403
      required:
      - status
    AuthEmailVerificationInfo:
      type: object
      properties:
        status:
          $ref: '#/components/schemas/AuthStatusOK'
        data:
          type: object
          properties:
            email:
              $ref: '#/components/schemas/AuthEmail'
            user:
              $ref: '#/components/schemas/AuthUser'
          required:
          - email
          - user
        meta:
          type: object
          properties:
            is_authenticating:
              type: boolean
          required:
          - is_authenticating
      required:
      - status
      - data
      - meta
    AuthVerifyEmail:
      type: object
      properties:
        key:
          type: string
          description: The email verification key
      required:
      - key
    AuthReauthenticate:
      type: object
      properties:
        password:
          $ref: '#/components/schemas/AuthPassword'
      required:
      - password
    AuthRequestReauthenticationCode:
      type: object
      oneOf:
      - title: Request reauthentication code by phone
        type: object
        properties:
          phone:
            $ref: '#/components/schemas/AuthPhone'
        required:
        - phone
        additionalProperties: false
      - title: Request reauthentication code by email
        type: object
        properties:
          email:
            $ref: '#/components/schemas/AuthEmail'
        required:
        - email
        additionalProperties: false
    AuthConfirmLoginCode:
      type: object
      properties:
        code:
          $ref: '#/components/schemas/AuthCode'
      required:
      - code
    AuthCode:
      type: string
      description: |
        An one-time code.
    AuthRequestPassword:
      type: object
      properties:
        email:
          $ref: '#/components/schemas/AuthEmail'
      required:
      - email
    AuthResetPassword:
      type: object
      properties:
        key:
          type: string
          description: The password reset key
        password:
          $ref: '#/components/schemas/AuthPassword'
      required:
      - key
      - password
    AuthMFAAuthenticate:
      type: object
      properties:
        code:
          $ref: '#/components/schemas/AuthAuthenticatorCode'
      required:
      - code
    AuthAuthenticatorCode:
      type: string
      description: |
        An authenticator code.
    AuthRequestLoginCode:
      type: object
      anyOf:
      - title: Request login code (phone)
        properties:
          phone:
            $ref: '#/components/schemas/AuthPhone'
        required:
        - phone
      - title: Request login code (email)
        properties:
          email:
            $ref: '#/components/schemas/AuthEmail'
        required:
        - email
    AuthEmailAddress:
      type: object
      properties:
        email:
          $ref: '#/components/schemas/AuthEmail'
        primary:
          type: boolean
        verified:
          type: boolean
      required:
      - email
      - primary
      - verified
    AuthReauthenticationResponse:
      type: object
      description: |
        A response indicating reauthentication is required.
      properties:
        status:
          type: integer
          enum:
          - 401
        data:
          $ref: '#/components/schemas/AuthReauthenticationRequired'
        meta:
          $ref: '#/components/schemas/AuthAuthenticatedMeta'
      required:
      - status
      - data
      - meta
    AuthReauthenticationRequired:
      properties:
        flows:
          type: array
          items:
            $ref: '#/components/schemas/AuthFlow'
        user:
          $ref: '#/components/schemas/AuthUser'
        methods:
          type: array
          description: |
            A list of methods used to authenticate.
          items:
            $ref: '#/components/schemas/AuthAuthenticationMethod'
      required:
      - flows
      - user
      - methods
      type: object
    AuthAuthenticatedMeta:
      allOf:
      - $ref: '#/components/schemas/AuthBaseAuthenticationMeta'
      - type: object
        description: |
          Metadata available in an re-authentication related response.
        properties:
          is_authenticated:
            type: boolean
            enum:
            - true
        required:
        - is_authenticated
    AuthAuthenticatorList:
      type: array
      items:
        oneOf:
        - $ref: '#/components/schemas/AuthTOTPAuthenticator'
        - $ref: '#/components/schemas/AuthRecoveryCodesAuthenticator'
        - $ref: '#/components/schemas/AuthWebAuthnAuthenticator'
    AuthTOTPAuthenticator:
      allOf:
      - $ref: '#/components/schemas/AuthBaseAuthenticator'
      - type: object
        properties:
          type:
            type: string
            enum:
            - totp
        required:
        - type
    AuthBaseAuthenticator:
      type: object
      properties:
        last_used_at:
          $ref: '#/components/schemas/AuthOptionalTimestamp'
        created_at:
          $ref: '#/components/schemas/AuthTimestamp'
      required:
      - created_at
      - last_used_at
    AuthOptionalTimestamp:
      nullable: true
      $ref: '#/components/schemas/AuthTimestamp'
    AuthRecoveryCodesAuthenticator:
      allOf:
      - $ref: '#/components/schemas/AuthBaseAuthenticator'
      - type: object
        properties:
          type:
            type: string
            description: |
              The authenticator type.
            enum:
            - recovery_codes
          total_code_count:
            type: integer
            description: |
              The total number of recovery codes that initially were available.
          unused_code_count:
            type: integer
            description: |
              The number of recovery codes that are unused.
        required:
        - type
        - total_code_count
        - unused_code_count
    AuthWebAuthnAuthenticator:
      allOf:
      - $ref: '#/components/schemas/AuthBaseAuthenticator'
      - type: object
        properties:
          type:
            type: string
            enum:
            - webauthn
          id:
            $ref: '#/components/schemas/AuthAuthenticatorID'
          name:
            type: string
          is_passwordless:
            type: boolean
            description: |
              Whether or not this authenticator represents a passkey. Absent if it is not specified.
        required:
        - type
        - id
        - name
    AuthAuthenticatorID:
      type: integer
      description: |
        Authenticator ID.
    AuthSessionGoneResponse:
      type: object
      description: |
        The session is expired or invalid.
      properties:
        status:
          type: integer
          enum:
          - 410
        data:
          type: object
        meta:
          $ref: '#/components/schemas/AuthAuthenticationMeta'
      required:
      - status
      - data
      - meta
    AuthSensitiveRecoveryCodesAuthenticator:
      allOf:
      - $ref: '#/components/schemas/AuthRecoveryCodesAuthenticator'
      - type: object
        properties:
          unused_codes:
            type: array
            description: |
              The list of unused codes.
            items:
              $ref: '#/components/schemas/AuthAuthenticatorCode'
        required:
        - unused_codes
    AuthAccessToken:
      type: string
      description: |
        The access token.
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: An access token or API key.
    SessionToken:
      type: apiKey
      in: header
      name: X-Session-Token
      description: Session token. Only needed when `client` is equal to `app`.
    JWT:
      type: http
      scheme: bearer
      description: JWT access token, using the `Bearer` authorization scheme. Only
        needed when `client` is equal to `app`.
      bearerFormat: JWT
  responses:
    Problem:
      description: A refusal.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    AuthConfiguration:
      description: |
        The django-allauth configuration.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthConfigurationResponse'
    AuthRefusal:
      description: Such as `sign_in_refused`, `throttled` or `mail_not_sent`.
      content:
        application/json:
          schema:
            type: object
            required:
            - status
            properties:
              status:
                type: integer
              errors:
                type: array
                items:
                  type: object
                  properties:
                    code:
                      type: string
                    message:
                      type: string
    AuthAuthenticatedByPassword:
      description: |
        Authenticated by password.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthAuthenticatedResponse'
    AuthEmailVerificationInfo:
      description: Email verification information.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthEmailVerificationInfo'
    AuthAuthenticated:
      description: The user is authenticated.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthAuthenticatedResponse'
    AuthUnauthenticated:
      description: |
        There is no authenticated session.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthAuthenticationResponse'
    AuthStatusOK:
      description: |
        A success response.
      content:
        application/json:
          schema:
            type: object
            properties:
              status:
                $ref: '#/components/schemas/AuthStatusOK'
            required:
            - status
    AuthTooManyRequests:
      description: |
        Too many requests.
      content:
        application/json:
          schema:
            type: object
            properties:
              status:
                type: integer
                enum:
                - 429
            required:
            - status
    AuthForbidden:
      description: |
        A forbidden response.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthForbiddenResponse'
    AuthAuthentication:
      description: Not authenticated.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthAuthenticationResponse'
    AuthAuthenticatedByCode:
      description: |
        Authenticated by code.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthAuthenticatedResponse'
    AuthPasswordResetInfo:
      description: Information about the password reset key.
      content:
        application/json:
          schema:
            type: object
            properties:
              status:
                $ref: '#/components/schemas/AuthStatusOK'
              data:
                type: object
                properties:
                  user:
                    $ref: '#/components/schemas/AuthUser'
            required:
            - status
            - data
    AuthAuthenticatedByPasswordAnd2FA:
      description: |
        Authenticated by password and 2FA.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthAuthenticatedResponse'
    AuthEmailAddresses:
      description: |
        List of email addresses.
      content:
        application/json:
          schema:
            type: object
            properties:
              status:
                $ref: '#/components/schemas/AuthStatusOK'
              data:
                type: array
                items:
                  $ref: '#/components/schemas/AuthEmailAddress'
            required:
            - status
            - data
    AuthAuthenticationOrReauthentication:
      description: |
        The response indicates authentication or re-authentication is required.
      content:
        application/json:
          schema:
            oneOf:
            - $ref: '#/components/schemas/AuthAuthenticationResponse'
            - $ref: '#/components/schemas/AuthReauthenticationResponse'
    AuthAuthenticators:
      description: |
        List of authenticators.
      content:
        application/json:
          schema:
            type: object
            properties:
              status:
                $ref: '#/components/schemas/AuthStatusOK'
              data:
                $ref: '#/components/schemas/AuthAuthenticatorList'
            required:
            - status
            - data
    AuthSessionGone:
      description: |
        The response indicates session is invalid or no longer exists.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthSessionGoneResponse'
    AuthTOTPAuthenticatorNotFound:
      description: |
        No TOTP authenticator has been set up.
      content:
        application/json:
          schema:
            type: object
            properties:
              status:
                type: integer
                enum:
                - 404
              meta:
                type: object
                properties:
                  secret:
                    type: string
                    description: |
                      A TOTP secret that can be used to setup a new authenticator.
                  totp_url:
                    type: string
                    description: |
                      otpauth URI from which a QR code can be generated and scanned by OTP clients.
                required:
                - secret
                - totp_url
            required:
            - status
            - meta
    AuthTOTPAuthenticator:
      description: |
        Information on the TOTP authenticator.
      content:
        application/json:
          schema:
            type: object
            properties:
              status:
                $ref: '#/components/schemas/AuthStatusOK'
              meta:
                properties:
                  recovery_codes_generated:
                    description: Whether or not recovery codes where generated automatically.
                    type: boolean
                type: object
              data:
                $ref: '#/components/schemas/AuthTOTPAuthenticator'
            required:
            - status
            - data
    AuthAddAuthenticatorConflict:
      description: |
        The account prohibits adding an authenticator, e.g. because of an unverified email address.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthConflictResponse'
    AuthReauthenticationRequired:
      description: |
        The response indicates reauthentication is required.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthReauthenticationResponse'
    AuthRecoveryCodes:
      description: |
        Information on the recovery codes.
      content:
        application/json:
          schema:
            type: object
            properties:
              status:
                $ref: '#/components/schemas/AuthStatusOK'
              data:
                $ref: '#/components/schemas/AuthSensitiveRecoveryCodesAuthenticator'
            required:
            - status
            - data
    AuthNotFound:
      description: |
        Not found.
      content:
        application/json:
          schema:
            type: object
            properties:
              status:
                type: integer
                enum:
                - 404
            required:
            - status
    AuthRefreshToken:
      description: A new access token (and optionally new refresh token).
      content:
        application/json:
          schema:
            type: object
            properties:
              status:
                $ref: '#/components/schemas/AuthStatusOK'
              data:
                type: object
                properties:
                  access_token:
                    $ref: '#/components/schemas/AuthAccessToken'
                  refresh_token:
                    $ref: '#/components/schemas/AuthRefreshToken'
                required:
                - access_token
            required:
            - data
            - status
    AuthError:
      description: An input error occurred.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthErrorResponse'
  requestBodies:
    AuthLogin:
      description: Login.
      required: true
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthLogin'
    AuthSignup:
      description: Signup
      required: true
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthSignup'
    AuthVerifyEmail:
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthVerifyEmail'
    AuthReauthenticate:
      description: Reauthenticate.
      required: true
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthReauthenticate'
    AuthRequestReauthenticationCode:
      description: Request a reauthentication code.
      required: true
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthRequestReauthenticationCode'
    AuthConfirmLoginCode:
      required: true
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthConfirmLoginCode'
    AuthRequestPassword:
      description: Request password.
      required: true
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthRequestPassword'
    AuthResetPassword:
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthResetPassword'
    AuthMFAAuthenticate:
      required: true
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthMFAAuthenticate'
    AuthRequestLoginCode:
      description: Request a login code.
      required: true
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/AuthRequestLoginCode'
    AuthEmail:
      content:
        application/json:
          schema:
            type: object
            properties:
              email:
                $ref: '#/components/schemas/AuthEmail'
            required:
            - email
    AuthMarkPrimaryEmail:
      content:
        application/json:
          schema:
            type: object
            properties:
              email:
                type: string
                description: |
                  An email address.
              primary:
                type: boolean
                enum:
                - true
                description: |
                  Primary flag.
            required:
            - email
            - primary
    AuthSetupTOTP:
      content:
        application/json:
          schema:
            type: object
            properties:
              code:
                $ref: '#/components/schemas/AuthAuthenticatorCode'
            required:
            - code
    AuthRefreshToken:
      content:
        application/json:
          schema:
            type: object
            properties:
              refresh_token:
                $ref: '#/components/schemas/AuthRefreshToken'
            required:
            - refresh_token
    AuthChangePassword:
      content:
        application/json:
          schema:
            type: object
            properties:
              current_password:
                $ref: '#/components/schemas/AuthPassword'
              new_password:
                type: string
                description: |
                  The current password.
            required:
            - new_password
  parameters:
    AuthEmailVerificationKey:
      in: header
      name: X-Email-Verification-Key
      schema:
        type: string
      required: true
      description: The email verification key
    AuthPasswordResetKey:
      in: header
      name: X-Password-Reset-Key
      schema:
        type: string
      required: true
      description: The password reset key

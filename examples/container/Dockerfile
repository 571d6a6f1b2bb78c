FROM scratch
COPY .bin/shop /shop
CMD ["/shop"]
